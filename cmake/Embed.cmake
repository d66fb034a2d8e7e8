# Script: writes OUTPUT, a list of `{"name", "contents"},` for the files under ROOT that match GLOB.
file(GLOB_RECURSE names RELATIVE "${ROOT}" "${ROOT}/${GLOB}")
list(SORT names)
set(table "")
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" contents)
  string(APPEND table "{\"${name}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${table}")
