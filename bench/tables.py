"""Prints figures."""


def print_table(table: list[list[str]]) -> None:
    """As Markdown."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in [table[0], ["-" * width for width in widths], *table[1:]]:
        print("| " + " | ".join(map(str.ljust, line, widths, strict=False)) + " |")
    print(flush=True)
