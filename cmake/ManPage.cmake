# Script: writes OUTPUT from TEMPLATE, with the options that `PROGRAM --help` lists.
execute_process(COMMAND "${PROGRAM}" --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\n  -.*\n  -[^\n]*" OPTIONS "${help}")
string(REGEX REPLACE "\n  (-[^ ]+( [A-Z]+ )?) *" "\n.TP\n.B \\1\n" OPTIONS "${OPTIONS}")
string(REPLACE "-" "\\-" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
