# Writes a header with one digest of all the files.
set(digests "")
foreach(file ${FILES})
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "#pragma once\ninline constexpr const char* kSourceDigest = \"${digest}\";\n")
