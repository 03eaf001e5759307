depositd_module(codec PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::cryptopp PkgConfig::icu)
# Decoders spend much of their time in these loops.
set_source_files_properties(base58.cpp hex.cpp PROPERTIES COMPILE_OPTIONS -O3)
