#include "chains/solana/token_accounts.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "codec/base58.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::solana {
namespace {

using Number = boost::multiprecision::number<
    boost::multiprecision::cpp_int_backend<512, 512, boost::multiprecision::unsigned_magnitude>,
    boost::multiprecision::et_off>;

}  // namespace

/// Returns true if the bytes decompress to a point of ed25519, which means that
/// x² = (y² - 1) / (d y² + 1) has a solution. Crypto libraries also test for the subgroup, so with
/// their test we would choose a different bump seed than Solana does.
bool is_on_curve(std::string_view bytes) {
  static const Number prime = (Number(1) << 255U) - 19;
  static const Number d = (prime - 121665) * powm(Number(121666), prime - 2, prime) % prime;
  Number y;
  import_bits(y, byte_data(bytes), byte_data(bytes) + bytes.size(), 8, /*msv_first=*/false);
  bit_unset(y, 255);
  const Number square = y * y % prime;
  const Number product = (square + prime - 1) % prime * ((d * square + 1) % prime) % prime;
  return powm(product, (prime - 1) / 2, prime) <= 1;
}

const Programs& programs() {
  const auto parse = [](std::string_view text) { return Address(from_base58(text).value()); };
  static const Programs all{parse("11111111111111111111111111111111"),
                            parse("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"),
                            parse("TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"),
                            parse("ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL"),
                            parse("ComputeBudget111111111111111111111111111111"),
                            parse("MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr")};
  return all;
}

Address associated_account(const Address& owner, const Address& mint, const Address& program) {
  static const std::string tail =
      std::string(programs().associated_token.bytes()) + "ProgramDerivedAddress";
  std::string seeds = std::string(owner.bytes()).append(program.bytes()).append(mint.bytes());
  const std::size_t bump_at = seeds.size();
  seeds.append(1, '\xff').append(tail);
  while (is_on_curve(sha256(seeds))) {
    --seeds[bump_at];
  }
  return Address(sha256(seeds));
}

}  // namespace depositd::solana
