# Writes the source file `output`, which registers a hash of `files` for `backend`. It is run with cmake -P.
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 "${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE "${output}" "#include \"harness/api/registry.h\"
static const pixbench::Registration registration = pixbench::register_kernels_hash(\"${backend}\", \"${hash}\");
")
