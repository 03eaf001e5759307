# Every dependency is a Debian package; scripts/install-packages lists them.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json url)
find_package(Catch2 2 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(cryptopp REQUIRED IMPORTED_TARGET libcrypto++)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
pkg_check_modules(pqxx REQUIRED IMPORTED_TARGET libpqxx<7 libpq)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(qrcodegen REQUIRED IMPORTED_TARGET qrcodegencpp)
pkg_check_modules(secp256k1 REQUIRED IMPORTED_TARGET libsecp256k1)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

find_library(CAF_CORE caf_core REQUIRED)
add_library(caf INTERFACE)
target_link_libraries(caf INTERFACE "${CAF_CORE}")
# CAF 0.17 casts a queue's end marker to a message, which UBSan would report.
target_compile_options(caf INTERFACE -fno-sanitize=vptr)

find_library(CSV csv REQUIRED)
find_path(PROTOZERO protozero/pbf_writer.hpp REQUIRED)
find_file(BIP39_WORDS english.txt PATHS /usr/lib/python3/dist-packages/mnemonic/wordlist REQUIRED)

# It bundles the console, with the packages in package.json.
find_program(NODE node REQUIRED)
