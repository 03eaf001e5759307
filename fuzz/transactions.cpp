#include "chains/bitcoin/signing.hpp"
#include "chains/solana/message.hpp"
#include "codec/hash.hpp"
#include "fuzz/targets.hpp"
#include "keys/private_key.hpp"

namespace depositd::fuzz {
namespace {

template <class Read>
void allow_provider_error(Read read) {
  try {
    read();
  } catch (const ProviderError&) {
    // This is the only error that a decoder may throw.
  }
}

}  // namespace

/// The store holds signed transactions, and someone else may control the store.
Target transactions() {
  const PrivateKey key = PrivateKey::from_bytes(Secret(sha256("key")), Curve::ed25519).value();
  const Address wallet(key.public_key());
  const Leg leg{SignedTx{{.parameters = {.gas = 1, .anchor = {{}, BlockHash(sha256("block"))}}},
                         wallet,
                         Address(sha256("to"))},
                Address(sha256("mint"))};
  return {
      [](std::string_view input) {
        allow_provider_error([&] { require(!solana::read_signed_message(input).signers.empty()); });
        allow_provider_error([&] { require(!bitcoin::read_raw_transaction(input).id.empty()); });
      },
      {solana::sign_transaction({.legs = {leg}, .fee_payer = wallet}, {{wallet, key.for_signing()}})
           .bytes,
       bitcoin::encode_unsigned({{TxHash(sha256("source"))}}, {{Amount(1), wallet}})}};
}

}  // namespace depositd::fuzz
