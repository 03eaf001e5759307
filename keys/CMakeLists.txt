depositd_module(keys PUBLIC chains os PRIVATE Boost::json OpenSSL::Crypto PkgConfig::secp256k1
                PkgConfig::sqlite)

# Another list would make phrases that no other wallet restores.
file(SHA256 "${BIP39_WORDS}" words_hash)
if(NOT words_hash STREQUAL "2f5eed53a4727b4bf8880d8f3f199efc90e58503646d9ff8eff3a2ed3b24dbda")
  message(FATAL_ERROR "${BIP39_WORDS} is not BIP-39's English word list")
endif()
depositd_embed(keys words.inc "${BIP39_WORDS}")
