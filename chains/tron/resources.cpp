#include "chains/tron/resources.hpp"

#include <format>
#include <map>

#include "chains/tron/fields.hpp"

namespace depositd::tron {
namespace {

/// Limits a number so that a product of two such numbers fits in 128 bits, and a sum in 64 bits.
std::int64_t clamped_number(json::Value value) {
  return std::clamp<std::int64_t>(value.get_int64(), 0, std::int64_t{1} << 47U);
}

}  // namespace

Prices decode_prices(Reply reply) {
  return decode_reply(reply, "getchainparameters", [](json::Document& document) {
    std::map<std::string_view, std::int64_t> values;
    for (json::Object parameter : json::at(document, "chainParameter").get_array()) {
      std::string_view name;
      std::int64_t figure = 0;
      json::for_each_field(parameter, [&](auto key, json::Value value) {
        if (key == "key") name = json::raw_text(value);
        if (key == "value") figure = clamped_number(value);
      });
      values[name] = figure;
    }
    Prices prices{values["getEnergyFee"]};
    if (prices.energy == 0) throw unavailable("getchainparameters gave no price of energy");
    prices.byte = std::max(prices.byte, values["getTransactionFee"]);
    prices.activation =
        std::max(prices.activation,
                 values["getCreateNewAccountFeeInSystemContract"] + values["getCreateAccountFee"]);
    return prices;
  });
}

Resources decode_resources(Reply reply) {
  return decode_reply(reply, "getaccountresource", [](json::Document& document) {
    std::map<std::string, std::int64_t> values;
    for (json::Field field : document.get_object()) {
      const std::string key(field.unescaped_key().value());
      if (field.value().type() == simdjson::ondemand::json_type::number)
        values[key] = clamped_number(field.value());
    }
    Resources resources{!values.empty()};
    resources.bandwidth = std::max(values["freeNetLimit"] - values["freeNetUsed"],
                                   values["NetLimit"] - values["NetUsed"]);
    resources.energy = std::max<std::int64_t>(values["EnergyLimit"] - values["EnergyUsed"], 0);
    resources.total_energy = values["TotalEnergyLimit"];
    resources.total_stake = values["TotalEnergyWeight"];
    return resources;
  });
}

Amount decode_free_stake(Reply reply) {
  return decode_reply(reply, "getcandelegatedmaxsize", [](json::Document& document) {
    Amount stake;
    json::for_each_field(document.get_object(), [&](auto key, json::Value value) {
      if (key == "max_size") stake = amount_of(value);
    });
    return stake;
  });
}

/// The call's return value is ignored, because USDT returns false when it succeeds.
Simulation decode_simulation(Reply reply) {
  return decode_reply(reply, "triggerconstantcontract", [](json::Document& document) {
    Simulation simulation;
    bool has_run = false;
    std::string message;
    const auto read_result = [&](auto key, json::Value value) {
      if (key == "result") has_run = value.get_bool();
      if (key == "message")
        message = from_hex(json::raw_text(value)).value_or(std::string(json::raw_text(value)));
    };
    json::for_each_field(document.get_object(), [&](auto key, json::Value value) {
      if (key == "result") json::for_each_field(value.get_object(), read_result);
      if (key == "energy_used") simulation.energy = clamped_number(value);
      if (key != "constant_result") return;
      for (json::Value word : value.get_array()) {
        simulation.returns_true = json::raw_text(word).ends_with('1');
      }
    });
    // A call that reverted also counts as run, but it has a message.
    const bool has_failed =
        !message.empty() && (has_run || contains_any(lower_case(message), {"revert", "illegal"}));
    if (!has_failed && (!has_run || simulation.energy == 0))
      throw unavailable("triggerconstantcontract failed: {}", excerpt(message, 200));
    simulation.failure = excerpt(message, 200);
    return simulation;
  });
}

std::string decode_broadcast(Reply reply) {
  return decode_reply(reply, "broadcasthex", [](json::Document& document) {
    std::string_view code;
    std::string_view message;
    json::for_each_field(document.get_object(), [&](auto key, json::Value value) {
      if (key == "code") code = json::raw_text(value);
      if (key == "message") message = json::raw_text(value);
    });
    if (code == "SUCCESS" || code == "DUP_TRANSACTION_ERROR") return std::string();
    return std::format("{} {}", excerpt(code), excerpt(message, 200));
  });
}

}  // namespace depositd::tron
