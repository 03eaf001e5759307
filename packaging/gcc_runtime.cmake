# The program needs a newer libstdc++ and libgcc_s than Debian 12 has, so the compiler's own are
# installed with it. A static copy would be a second one in the process, because CAF and libpqxx load
# the shared one.
set(libraries libstdc++.so.6 libgcc_s.so.1)
foreach(name IN LISTS libraries)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${name}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH "${path}" path)
  install(FILES "${path}" DESTINATION lib/depositd RENAME ${name})
endforeach()

# Without BUILD_WITH_INSTALL_RPATH, CMake pads the built program's search path with empty entries,
# and the loader takes an empty entry for the current folder.
set(rpath "$ORIGIN/../lib/depositd")
set_target_properties(depositd PROPERTIES INSTALL_RPATH "${rpath}" BUILD_WITH_INSTALL_RPATH ON)

# Some builds of GCC add their own folders to the search path of each program and library, and
# CMake keeps those entries unless it is told to replace the whole path.
string(CONFIGURE [[
  set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(RPATH_SET FILE "${root}/bin/depositd" NEW_RPATH "@rpath@")
  foreach(name IN ITEMS @libraries@)
    file(RPATH_REMOVE FILE "${root}/lib/depositd/${name}")
    if(CMAKE_INSTALL_DO_STRIP)
      execute_process(COMMAND "@CMAKE_STRIP@" --strip-unneeded "${root}/lib/depositd/${name}"
                      COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
]] clean_up @ONLY)
install(CODE "${clean_up}")

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version OUTPUT_VARIABLE compiler
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^\n]*" compiler "${compiler}")
# Debian's slim container images drop each of a package's documents, except the one with this name.
configure_file(copyright.in copyright @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright" TYPE DOC)
