"""The exceptions that the client raises."""

import grpc


class Error(Exception):
    """A request failed. Its message names the place and the cause."""


class InvalidInputError(Error, ValueError):
    """A value, name or file is not valid. The scene is unchanged."""


class NotFoundError(Error, LookupError):
    """A file cannot be read, or the session is gone."""


class LimitError(Error):
    """The request passes one of the server's limits."""


class UnavailableError(Error, ConnectionError):
    """The server cannot be reached or started."""


class AuthenticationError(Error):
    """The server needs a token, or does not know this one."""


_BY_CODE: dict[int, type[Error]] = {
    grpc.StatusCode.INVALID_ARGUMENT.value[0]: InvalidInputError,
    grpc.StatusCode.NOT_FOUND.value[0]: NotFoundError,
    grpc.StatusCode.RESOURCE_EXHAUSTED.value[0]: LimitError,
    grpc.StatusCode.UNAUTHENTICATED.value[0]: AuthenticationError,
    grpc.StatusCode.UNAVAILABLE.value[0]: UnavailableError,
}


def error_for(code: int, message: str) -> Error:
    """The exception for a gRPC status code."""
    return _BY_CODE.get(code, Error)(message)
