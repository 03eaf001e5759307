#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "chains/bitcoin/drafts.hpp"
#include "chains/bitcoin/scripts.hpp"
#include "chains/bitcoin/signing.hpp"
#include "codec/hash.hpp"
#include "keys/private_key.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/seeds.hpp"

namespace depositd::test {
namespace {

/// Makes coins for a few keys, and signs drafts with those keys.
struct CoinMint {
  explicit CoinMint(unsigned seed) : random(seed) {
    for (int number = 0; number < 4; ++number) {
      const PrivateKey key = PrivateKey::from_bytes(Secret(sha256(std::to_string(number)))).value();
      keys[owners.emplace_back(bitcoin::p2wpkh_of(key.public_key()))] = key.for_signing();
    }
  }

  /// Small amounts are as likely as large amounts.
  Amount amount() { return Amount(294 + (random() >> (36 + random() % 20))); }

  Coins coins(const Address& owner, std::size_t most) {
    Coins made(random() % (most + 1));
    for (Coin& coin : made) {
      coin = {.owner = owner, .amount = amount()};
      coin.source_bytes = bitcoin::encode_unsigned({{TxHash(sha256(std::to_string(random())))}},
                                                   {{coin.amount, owner}});
      coin.source = bitcoin::read_raw_transaction(coin.source_bytes).id;
    }
    return made;
  }

  struct Signed {
    bitcoin::Transaction transaction;
    std::int64_t fee = 0;
    std::int64_t virtual_size = 0;
  };

  /// Signing checks that the inputs add up to the outputs and the fees of the legs.
  Signed sign(TxDraft draft) const {
    const RawTx raw = bitcoin::sign_transaction(draft, keys);
    Signed result{bitcoin::read_raw_transaction(raw.bytes)};
    const auto stripped =
        std::ssize(bitcoin::encode_unsigned(draft.coins, result.transaction.outputs));
    result.virtual_size = (3 * stripped + std::ssize(raw.bytes) + 3) / 4;
    for (const Leg& leg : draft.legs) {
      result.fee += static_cast<std::int64_t>(leg.parameters.max_fee().saturated());
      REQUIRE(result.transaction.outputs.at(leg.output.value()).script == leg.to);
    }
    REQUIRE(result.fee >= result.virtual_size * draft.legs[0].parameters.price);
    for (const auto& [paid, script] : result.transaction.outputs) {
      REQUIRE(paid >= bitcoin::dust_limit(script));
    }
    return result;
  }

  /// Replaces the draft a few times, and checks the rules for a replacement each time.
  void check_replacements(TxDraft draft, Coins spare) {
    const OutPoint first_input = draft.coins.at(0).place();
    for (int turn = 0; turn < 3; ++turn) {
      const Signed before = sign(draft);
      std::erase_if(spare, [&](const Coin& coin) {
        return std::ranges::contains(draft.coins, coin.place(), &Coin::place);
      });
      std::ranges::shuffle(draft.coins, random);
      const auto next = bitcoin::draft_replacement(draft, before.transaction, spare,
                                                   static_cast<std::int64_t>(random() % 100));
      if (!next) return;
      const Signed after = sign(*next);
      REQUIRE(next->coins.at(0).place() == first_input);
      REQUIRE(after.fee >= before.fee + after.virtual_size);
      REQUIRE(after.fee * before.virtual_size > before.fee * after.virtual_size);
      if (!draft.fee_payer.empty())
        REQUIRE(std::ranges::equal(draft.legs, next->legs, {}, &Leg::amount, &Leg::amount));
      draft = *next;
    }
  }

  std::mt19937_64 random;
  std::vector<Address> owners;
  SigningKeys keys;
};

Address witness_address(int number) {
  return bitcoin::pay_to_witness({0, std::string(address(number).bytes())});
}

}  // namespace

TEST_CASE("an input's digest is that of BIP-143's example of native P2WPKH") {
  const bitcoin::Transaction transaction =
      bitcoin::read_raw_transaction(from_hex("0100000002fff7f7881a8099afa6940d42d1e7f6362bec38171ea"
                                             "3edf433541db4e4ad969f0000000000eeffffff"
                                             "ef51e1b804cc89d182d279655c3aa89e815b1b309fe287d9b2b55"
                                             "d57b90ec68a0100000000ffffffff02202cb206"
                                             "000000001976a9148280b37df378db99f66f85c95a783a76ac7a6"
                                             "d5988ac9093510d000000001976a9143bde42db"
                                             "ee7e4dbe6a21b2d50ce2f0167faa815988ac11000000")
                                        .value());
  const std::vector<bitcoin::InputDigests::Input> inputs = {
      {transaction.inputs[0].source, 0, 0xffffffee}, {transaction.inputs[1].source, 1, 0xffffffff}};
  const Address owner(from_hex("00141d0f172a0ecb48aee1be1f2687d2963ae33f71a1").value());
  CHECK(to_hex(bitcoin::InputDigests(1, inputs, transaction.outputs, 17)
                   .of(inputs[1], owner, Amount(600'000'000))) ==
        "c37af31116d1b27caf68aae9e3ac82f1477929014d5b917657d0eb49478cb670");
}

TEST_CASE("dust limits are those of Bitcoin Core") {
  const std::string hash(20, 'h');
  CHECK(bitcoin::dust_limit(bitcoin::pay_to_witness({0, hash})) == Amount(294));
  CHECK(bitcoin::dust_limit(bitcoin::pay_to_witness({1, std::string(32, 'k')})) == Amount(330));
  CHECK(bitcoin::dust_limit(bitcoin::pay_to_script_hash(hash)) == Amount(540));
  CHECK(bitcoin::dust_limit(bitcoin::pay_to_key_hash(hash)) == Amount(546));
}

TEST_CASE("a transaction is not signed if a coin's amount or the stated fee is false") {
  CoinMint mint(1);
  Coins coins = mint.coins(mint.owners[0], 50);
  TxDraft draft = bitcoin::draft_sweeps(coins, 1, {witness_address(1)}).at(0);
  draft.legs[0].amount = draft.legs[0].amount.saturating_sub(Amount(1));
  CHECK_THROWS_WITH(mint.sign(draft), Contains("do not add up"));
  draft.coins[0].amount = draft.coins[0].amount.saturating_sub(Amount(1));
  CHECK_THROWS_WITH(mint.sign(draft), Contains("differs from the transaction that made it"));
}

TEST_CASE("random sweeps and their replacements follow the rules of nodes") {
  CoinMint mint(GENERATE(from_range(seeds(150))));
  Coins coins;
  for (const Address& owner : mint.owners) {
    coins.append_range(mint.coins(owner, 3));
  }
  const auto rate = static_cast<std::int64_t>(1 + mint.random() % 50);
  const Amount room = mint.random() % 2 == 0 ? mint.amount() : Amount();
  const std::vector<TxDraft> drafts = bitcoin::draft_sweeps(
      coins, rate, {witness_address(1), witness_address(2), {{Address(), room}}});
  Amount spare_value;
  for (const Coin& coin : coins) {
    spare_value = spare_value + coin.amount.saturating_sub(Amount(68 * rate));
  }
  if (spare_value > Amount(2000 + 73 * rate)) REQUIRE(drafts.size() == 1);

  for (const TxDraft& draft : drafts) {
    REQUIRE(std::ssize(draft.coins) == std::ranges::count_if(coins, [&](const Coin& coin) {
              return coin.amount > Amount(68 * rate);
            }));
    for (const auto& [paid, script] : mint.sign(draft).transaction.outputs) {
      if (script == witness_address(2)) REQUIRE(paid < room + Amount(min_hot_coin));
    }
    mint.check_replacements(draft, {});
  }
}

TEST_CASE("random payouts and their replacements follow the rules of nodes") {
  CoinMint mint(GENERATE(from_range(seeds(150))));
  const Coins coins = mint.coins(mint.owners[0], 12);
  std::vector<Leg> legs(1 + mint.random() % 5);
  for (Leg& leg : legs) {
    leg = {SignedTx{{StepKind::transfer, mint.amount()},
                    mint.owners[0],
                    witness_address(static_cast<int>(mint.random() % 6))}};
  }
  const auto rate = static_cast<std::int64_t>(1 + mint.random() % 50);
  const std::optional<TxDraft> draft = bitcoin::draft_payouts(legs, coins, rate);
  const bool covers_first = std::ranges::any_of(
      coins, [&](const Coin& coin) { return coin.amount >= legs[0].amount + Amount(110 * rate); });
  if (covers_first) REQUIRE(draft.value().legs.at(0).to == legs[0].to);
  if (!draft) return;

  const CoinMint::Signed result = mint.sign(*draft);
  REQUIRE(result.transaction.outputs.size() == draft->legs.size() + draft->change.size());
  REQUIRE(std::cmp_less(result.fee, rate * (result.virtual_size + 40) + min_hot_coin));
  mint.check_replacements(*draft, coins);
}

TEST_CASE("many outputs are swept in transactions that nodes relay") {
  Coins coins;
  for (std::uint32_t number = 0; number < 2500; ++number) {
    coins.push_back({.position = number,
                     .owner = witness_address(number < 1200 ? 0 : static_cast<int>(number / 300)),
                     .amount = Amount(50'000)});
  }
  std::vector<std::size_t> sizes;
  for (const TxDraft& draft : bitcoin::draft_sweeps(coins, 2, {witness_address(99)})) {
    sizes.push_back(draft.coins.size());
  }
  CHECK(sizes == std::vector<std::size_t>{1000, 800, 700});
}

}  // namespace depositd::test
