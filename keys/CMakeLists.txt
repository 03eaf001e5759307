depositd_module(keys PUBLIC codec os PRIVATE PkgConfig::cryptopp PkgConfig::secp256k1)
