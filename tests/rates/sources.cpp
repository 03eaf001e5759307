#include <format>

#include "codec/text.hpp"
#include "net/client.hpp"
#include "rates/board.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

using rates::SourceKind;
using SourceReplies = std::map<std::string, net::Response>;

net::Response source_reply(std::string body, int status = 200) {
  return {status, {}, std::move(body)};
}

/// The replies of every source, by the start of the request's target. They have the shapes of the
/// real replies.
SourceReplies usual_replies(Time now) {
  const std::string day = format_time(now - 72h).substr(0, 10);
  return {
      {"/0/public/Ticker?pair=", source_reply(R"({"error":[],"result":{
        "USDTZUSD":{"a":["1.00010000","9","9.000"],"b":["0.99990000","5","5.000"],"c":["1.0","1"]},
        "XXBTZUSD":{"a":["59001.00000","1","1.000"],"b":["58999.00000","2","2.000"],"c":["1","1"]}
      }})")},
      {"/v2/prices/BTC-USD/spot",
       source_reply(R"({"data":{"amount":"59010.23","base":"BTC","currency":"USD"}})")},
      {"/v2/prices/USDT-USD/spot",
       source_reply(R"({"data":{"base":"USDT","currency":"USD","amount":"1"}})")},
      {"/v2/exchange-rates?currency=USD", source_reply(R"({"data":{"currency":"USD","rates":{
        "00":"13.1","BTC":"0.0000169","ABC":"","XYZ":null,"EUR":"0.9","USD":"1.0"}}})")},
      {"/api/v5/market/ticker?instId=BTC-USDT",
       source_reply(std::format(R"({{"code":"0","msg":"","data":[{{"instId":"BTC-USDT",
         "last":"1","askPx":"59020.1","bidPx":"59019.9","ts":"{}"}}]}})",
                                now.time_since_epoch().count()))},
      {"/api/v3/simple/price?ids=",
       source_reply(std::format(R"({{"bitcoin":{{"usd":5.9e4,"eur":53100 ,"last_updated_at":{0}}},
         "tether":{{"usd":1.0,"eur":0.9,"last_updated_at":{0}}}}})",
                                unix_seconds(now)))},
      {"/v1/latest?base=USD",
       source_reply(std::format(
           R"({{"amount":1.0,"base":"USD","date":"{}","rates":{{"CNY":7.1,"EUR":0.901}}}})", day))},
  };
}

/// One server on loopback that answers as every source.
class LocalSources : public net::Service {
public:
  void handle(net::Request request, net::Respond respond) override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [start, response] : replies_) {
      if (request.target.starts_with(start)) return respond(response);
    }
    respond(source_reply("Not Found", 404));
  }

  /// Replaces each reply of the source that the tests read next.
  void answer_all_with(const net::Response& response) {
    const std::scoped_lock lock(mutex_);
    replies_ = {{"/", response}};
  }

  /// Reads the source once, and returns the first problem or empty text.
  std::string read(SourceKind kind) {
    const rates::Source source{kind, net::Url::parse(url())};
    std::string problem;
    for (const rates::SourceRead& one : rates::plan_reads(source, {"BTC"}, 5min)) {
      const std::string found = board_.take(source, one, client_.send_and_wait(one.call), now_);
      if (problem.empty()) problem = found;
    }
    return problem;
  }

  std::string bitcoin_in(const std::string& currency) const {
    const auto found = board_.find("BTC", currency, now_);
    return found ? found->value.to_string() + " " + join(found->sources, " ") : "none";
  }

  std::string url() const { return server_.url(); }

private:
  Time now_ = wall_clock();
  std::mutex mutex_;
  SourceReplies replies_ = usual_replies(now_);
  rates::Board board_;
  net::Client client_;
  net::Server server_{"127.0.0.1", 0, *this};
};

}  // namespace

TEST_CASE_METHOD(LocalSources, "each source's reply gives its prices") {
  using enum SourceKind;
  const auto [kinds, currency, expected] =
      GENERATE(table<std::vector<SourceKind>, std::string, std::string>({
          {std::vector{kraken}, "USD", "59000 kraken"},
          {std::vector{kraken}, "EUR", "none"},
          {std::vector{kraken, frankfurter}, "CNY", "418900 frankfurter kraken"},
          {std::vector{coinbase}, "EUR", "53109.207 coinbase"},
          {std::vector{coingecko}, "EUR", "53100 coingecko"},
          {std::vector{okx}, "USD", "none"},
          {std::vector{okx, kraken, coinbase}, "USD", "59010.23 coinbase kraken okx"},
      }));
  for (const SourceKind kind : kinds) {
    CHECK_THAT(read(kind), Catch::Equals(""));
  }
  CHECK(bitcoin_in(currency) == expected);
}

TEST_CASE_METHOD(LocalSources, "Kraken's error about one pair leaves the other prices usable") {
  answer_all_with(source_reply(R"({"error":["EQuery:Unknown asset pair"],
    "result":{"XXBTZUSD":{"a":["59001","1","1"],"b":["58999","1","1"]}}})"));
  CHECK(read(SourceKind::kraken).empty());
  CHECK(bitcoin_in("USD") == "59000 kraken");
}

TEST_CASE_METHOD(LocalSources, "a source's error or bad price is reported, and gives no rate") {
  using enum SourceKind;
  const auto [kind, status, body,
              problem] = GENERATE(table<SourceKind, int, std::string, std::string>({
      {kraken, 200, R"({"error":["EQuery:Unknown asset pair"]})", "Unknown asset pair"},
      {kraken, 200, R"({"error":["EService:Busy"],"result":{}})", "EService:Busy"},
      {kraken, 200, R"({"result":{"XXBTZUSD":{"a":["59001"],"b":["0.0"]}}})", "is zero"},
      {kraken, 200, R"({"result":{"XXBTZUSD":{"a":["-1"],"b":["-1"]}}})", "cannot be read"},
      {kraken, 200, R"({"result":{"XXBTZUSD":{"a":["59)", "unexpected reply"},
      {kraken, 200, "<html>Just a moment</html>", "unexpected reply"},
      {coinbase, 404, R"({"errors":[{"id":"not_found","message":"Invalid base"}]})",
       "Invalid base"},
      {coinbase, 200, R"({"data":{"base":"USD","currency":"BTC","amount":"2"}})", "another pair"},
      {okx, 200, R"({"code":"51001","msg":"Instrument ID does not exist","data":[]})", "51001"},
      {okx, 429, R"({"code":"50011","msg":"Too Many Requests"})", "HTTP 429"},
      {okx, 200, R"({"code":"0","data":[{"bidPx":"9","askPx":"9","ts":"1700000000000"}]})",
       "stale"},
      {coingecko, 429, R"({"status":{"error_code":429}})", "HTTP 429"},
      {coingecko, 200, R"({"status":{"error_code":10005}})", "10005"},
      {coingecko, 200, R"({"bitcoin":{}})", "is zero"},
      {coingecko, 200, R"({"bitcoin":{"usd":null}})", "is zero"},
      {coingecko, 200, R"({"bitcoin":{"usd":1.69e-5}})", "looks inverted"},
      {coingecko, 200, R"({"bitcoin":{"usd":59000,"last_updated_at":1700000000}})", "is stale"},
      {frankfurter, 404, R"({"message":"not found"})", "HTTP 404"},
      {frankfurter, 200, R"({"base":"EUR","date":"2024-01-05","rates":{"USD":1.1}})", "US dollar"},
      {frankfurter, 200, R"({"base":"USD","date":"2024-01-05","rates":{"EUR":0.9}})", "is stale"},
  }));
  answer_all_with(source_reply(body, status));
  CHECK_THAT(read(kind), Contains(problem));
  CHECK(bitcoin_in("USD") == "none");
}

TEST_CASE_METHOD(LocalSources, "check tries each rate source, and shows the rates") {
  const Nodes nodes;
  const os::TemporaryFolder folder;
  const os::Path file = folder.path() / "depositd.toml";
  os::create_private_file(
      file,
      std::format(R"(rates.currency = "CNY"
rates.sources = [{{ name = "kraken", url = "{0}" }}, {{ name = "frankfurter", url = "{0}" }}]
{1})",
                  url(), chain_table("polygon", nodes.polygon_server.url(), R"(["USDT", "POL"])")));
  const ProgramResult working = run_program({PROGRAM, "check", "-c", file});
  CHECK_THAT(working.output, Contains("rate source kraken") && Contains("1 USDT = 7.1 CNY") &&
                                 Contains("warning: POL has no rate"));
  CHECK(working.code == 0);

  answer_all_with(source_reply("Bad Gateway", 502));
  const ProgramResult failing = run_program({PROGRAM, "check", "-c", file});
  CHECK_THAT(failing.output, Contains("HTTP 502") && Contains("no asset has a rate in CNY"));
  CHECK(failing.code == 1);
}

}  // namespace depositd::test
