#include "keys/payout_signer.hpp"

#include "config/wallets.hpp"
#include "tests/support/samples.hpp"
#include "workflows/outgoing/payouts.hpp"

namespace depositd::test {
namespace {

struct SigningPayouts {
  SigningPayouts() { adopt_keystore(config, keystore); }

  Payout payout(const std::string& id, std::string_view amount, int recipient = 1) const {
    Payout made = new_payout(chain, chain.network.assets[0], id, "cashier");
    made.to = address(recipient);
    made.amount = units(amount);
    return made;
  }

  /// Each call has a new signer, as after a restart, so only the record on the disk carries over.
  template <class Work>
  auto in_session(Work work) {
    PayoutSigner signer(keystore, folder.path());
    PayoutSigner::Session session(signer, chain.network, *chain.payouts, now);
    auto result = work(session);
    session.commit();
    return result;
  }

  /// Returns the refusal, or "signed".
  std::string sign(const Payout& one, std::int64_t nonce, std::int64_t price = 1'000'000'000) {
    const TxParameters parameters{.gas = 100'000, .price = price, .nonce = nonce};
    return in_session(
        [&](auto& session) { return session.sign(one, parameters).error_or("signed"); });
  }

  Config config =
      config_of("keystore.path = 'k'\n" +
                chain_table("polygon", "http://127.0.0.1:1", R"(["USDC", "POL"])",
                            std::format(R"([chains.polygon.payouts]
max_amount.USDC = "500"
daily_limit.USDC = "800"
max_fee = "0.001"
daily_fees = "0.002"
allow_to = ["0x{}", "0x{}"])",
                                        to_hex(address(1).bytes()), to_hex(address(2).bytes()))));
  const ChainConfig& chain = config.chains[0];
  SecretBox box{std::string(SecretBox::key_size, 'k')};
  Keystore keystore{Secret(test_phrase), box};
  os::TemporaryFolder folder;
  Time now = parse_time("2026-06-01T12:00:00Z").value();
};

}  // namespace

TEST_CASE_METHOD(SigningPayouts,
                 "the signer enforces the payout limits from its own config and record") {
  CHECK_THAT(sign(payout("a", "501"), 0), Contains("max_amount"));
  CHECK_THAT(sign(payout("a", "1", 3), 0), Contains("allow_to"));
  CHECK_THAT(sign(payout("a", "1"), 0, 11'000'000'000), Contains("max_fee"));
  CHECK(sign(payout("a", "500"), 0, 10'000'000'000) == "signed");
  CHECK_THAT(sign(payout("b", "301"), 1), Contains("daily_limit"));
  CHECK(sign(payout("b", "300"), 1, 10'000'000'000) == "signed");
  const auto sign_filler = [](auto& session) {
    return session.sign_filler({.gas = 21'000, .price = 1, .nonce = 2}).error_or("signed");
  };
  CHECK_THAT(in_session(sign_filler), Contains("daily_fees"));

  now -= 48h;
  CHECK_THAT(sign(payout("c", "1"), 2), Contains("daily_limit"));
  now += 24h;
  CHECK(sign(payout("c", "500"), 2) == "signed");
}

TEST_CASE_METHOD(SigningPayouts,
                 "the signer signs an id again only as a replacement, or after proof") {
  const Payout first = payout("a", "300");
  REQUIRE(sign(first, 0) == "signed");
  CHECK_THAT(sign(first, 1), Contains("already signed"));
  CHECK_THAT(sign(payout("a", "300", 2), 0), Contains("already signed"));
  CHECK_THAT(sign(payout("a", "299"), 0), Contains("already signed"));
  CHECK(sign(first, 0, 2'000'000'000) == "signed");

  const Attempts attempts = in_session([&](auto& session) { return session.live_attempts(first); });
  REQUIRE(attempts.size() == 2);
  const auto note_dropped = [&](const SignedTx& attempt) {
    in_session([&](auto& session) {
      session.note_dropped(first.id, attempt);
      return true;
    });
  };
  note_dropped(attempts[0]);
  // A proof about another nonce says nothing about this transaction.
  SignedTx forged = attempts[1];
  forged.parameters.nonce = 7;
  note_dropped(forged);
  CHECK_THAT(sign(first, 1), Contains("already signed"));
  note_dropped(attempts[1]);
  CHECK(sign(first, 1) == "signed");
  // The proof could be false, so both payments count.
  CHECK_THAT(sign(payout("b", "201"), 2), Contains("daily_limit"));
}

}  // namespace depositd::test
