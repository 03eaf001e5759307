
#include <format>

#include "chains/solana/family.hpp"
#include "chains/solana/replies.hpp"
#include "chains/solana/token_accounts.hpp"
#include "codec/base58.hpp"
#include "codec/text.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

const std::string usdc_mint = "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v";

/// Accounts are named by a letter.
std::string key(char letter) {
  return to_base58(std::string(32, letter));
}

std::string token(int account, char owner, const std::string& units,
                  const std::string& mint = usdc_mint) {
  return std::format(
      R"({{"accountIndex":{},"mint":"{}","owner":"{}","uiTokenAmount":{{"uiAmount":null,"amount":"{}"}}}})",
      account, mint, key(owner), units);
}

/// The accounts are A, B, C and D. A signs and pays a fee of 5, and D comes from a lookup table.
Texts moves(const std::string& lamports, const Texts& before = {}, const Texts& after = {},
            const std::string& err = R"("err":null,)",
            std::string_view assets = R"(["USDC", "SOL"])") {
  const std::string body = std::format(
      R"({{"result":{{"slot":1,"version":1,"transaction":{{"message":{{"transactionConfig":{{}},"accountKeys":["{}","{}","{}"]}},"signatures":["{}"]}},"meta":{{{}"fee":5,"loadedAddresses":{{"writable":["{}"],"readonly":[]}},"preBalances":[100,100,100,100],"postBalances":[{}],"preTokenBalances":[{}],"postTokenBalances":[{}]}}}}}})",
      key('A'), key('B'), key('C'), to_base58(std::string(64, 's')), err, key('D'), lamports,
      join(before, ","), join(after, ","));
  const auto placed = solana::decode_transaction({200, body}, network_of("solana", assets));
  Texts found;
  for (const Transfer& one : placed.value().transfers) {
    found.push_back(std::format("{}>{} {}{}{}", one.from.bytes().substr(0, 1),
                                one.to.bytes().substr(0, 1), one.amount.to_string(),
                                one.contract.empty() ? "" : " USDC", one.is_own ? " own" : ""));
  }
  return found;
}

const std::string only_fee = "95,100,100,100";

}  // namespace

TEST_CASE("associated token accounts match those that Solana's own library derives") {
  const auto account = [](const char* owner, const std::string& mint) {
    const Family& family = solana::family();
    return family.format_address(solana::associated_account(
        family.parse_address(owner), family.parse_address(mint),
        family.parse_address("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA")));
  };
  CHECK(account("G1wZ113tiUHdSpQEBcid8n1x8BAvcWZoZgxPKxgE5B7o", usdc_mint) ==
        "EUuSRBQKmdy81MH41QxTyVybkT3Fn1US8jr68iEEbibs");
  CHECK(account("G1wZ113tiUHdSpQEBcid8n1x8BAvcWZoZgxPKxgE5B7o",
                "Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB") ==
        "F6zfEEtRwnqzC3LdvRmq4ttBDAtyZ4RcP7pRCV1LF7KY");
  CHECK(account("9WzDXwBbmkg8ZTbNMqUxvQRAyrZzDsGYdLVL9zYtAWWM", usdc_mint) ==
        "FGETo8T8wMcN2wCjav8VK6eh3dLk63evNDPxzLSJra8B");
}

TEST_CASE(
    "a SOL transfer is a gain in balance, also through a lookup table, and never in a failed "
    "transaction") {
  CHECK(moves("65,110,100,120") == Texts{"A>B 10", "A>D 20"});
  CHECK(moves(only_fee).empty());
  CHECK(moves("65,110,100,120", {}, {}, R"("err":{"InstructionError":[0,{"Custom":0}]},)").empty());
  CHECK_THROWS_WITH(moves("65,110,100,120", {}, {}, ""), Contains("lacks its outcome"));
  CHECK_THROWS_AS(moves("65,110,100"), ProviderError);
}

TEST_CASE("rent that returns to a wallet that signed the transaction is the wallet's own money") {
  CHECK(moves("195,0,100,100") == Texts{"B>A 100 own"});
}

TEST_CASE(
    "rent from a wallet's own token account is the wallet's own money, even without its "
    "signature") {
  // A closes the token account B, and the wallet C gets the rent.
  const std::string closing = "95,0,200,100";
  CHECK(moves(closing, {token(1, 'C', "0")}) == Texts{"B>C 100 own"});
  CHECK(moves(closing, {token(1, 'C', "0", key('M'))}) == Texts{"B>C 100 own"});
  CHECK(moves(closing, {token(1, 'C', "0")}, {}, R"("err":null,)", R"(["SOL"])") ==
        Texts{"B>C 100 own"});
  // The rent of another owner's account is a payment.
  CHECK(moves(closing, {token(1, 'A', "0")}) == Texts{"B>C 100"});
}

TEST_CASE("a payment that comes together with a wallet's own rent is still a payment") {
  CHECK(moves("65,0,230,100", {token(1, 'C', "0")}) ==
        Texts{"A> 30", "B> 100", ">C 30", ">C 100 own"});
  // The wallet's token account keeps its rent here.
  CHECK(moves("65,100,130,100", {token(1, 'C', "0")}, {token(1, 'C', "0")}) == Texts{"A>C 30"});
}

TEST_CASE("tokens are paired by account, and netted for each owner") {
  // A new account has no balance entry before the transaction, and the amount is above 2^53.
  CHECK(moves(only_fee, {token(1, 'A', "9007199254740993")},
              {token(3, 'W', "9007199254740993"), token(1, 'A', "0")}) ==
        Texts{"A>W 9007199254740993 USDC"});
  // Token-2022 withholds its transfer fee.
  CHECK(moves(only_fee, {token(1, 'A', "100"), token(2, 'W', "7")}, {token(2, 'W', "106")}) ==
        Texts{"A> 1 USDC", "A>W 99 USDC"});
  CHECK(moves(only_fee, {token(1, 'W', "9")}, {token(1, 'W', "0"), token(2, 'W', "9")}).empty());
  CHECK(moves(only_fee, {}, {token(2, 'W', "9", key('M'))}).empty());
}

TEST_CASE("a token account whose ownership is transferred to a wallet is not a deposit") {
  CHECK(moves(only_fee, {token(1, 'A', "9")}, {token(1, 'W', "9")}) == Texts{"A> 9 USDC"});
}

TEST_CASE("a reply that is not valid JSON is refused, wherever the error is") {
  CHECK_THROWS_AS(
      solana::decode_token_accounts(
          {200,
           R"({"result":{"context":{"slot":100{sed":{"ino:""f{ror":{"code":-32007,"tokenAmount"::"2"}]eAW"}]}})"}),
      ProviderError);
}

}  // namespace depositd::test
