#include "sandbox/tron_accounts.hpp"

#include <algorithm>
#include <format>
#include <protozero/pbf_reader.hpp>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "keys/private_key.hpp"

namespace depositd::sandbox {
namespace {

using tron::ContractType;

constexpr std::int64_t sun_per_trx = 1'000'000;
constexpr std::int64_t energy_per_trx = 10;
constexpr std::int64_t free_bandwidth = 600;
constexpr std::int64_t byte_price = 1000;
constexpr std::int64_t activation_fee = 1'100'000;

struct Refused : std::runtime_error {
  Refused(const char* reply_code, const char* message) : runtime_error(message), code(reply_code) {}
  const char* code;
};

/// A protobuf message's fields, by field number.
struct Fields {
  explicit Fields(std::string_view bytes) {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    while (reader.next()) {
      const protozero::pbf_tag_type field = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers[field] = reader.get_int64();
      } else {
        texts[field] = reader.get_bytes();
      }
    }
  }

  Address account(unsigned field) const {
    const std::string& bytes = texts.at(field);
    if (bytes.size() != 1 + token::address_size || bytes[0] != 0x41)
      throw Refused("CONTRACT_VALIDATE_ERROR", "Invalid address");
    return Address(bytes.substr(1));
  }

  std::map<unsigned, std::int64_t> numbers;
  std::map<unsigned, std::string> texts;
};

void read_call(std::string_view data, Payment& payment) {
  payment.to = token::address_in(to_hex(data.substr(4, 32)));
  payment.amount = Amount(token::word_of(to_hex(data.substr(36))));
}

std::int64_t energy_of(std::int64_t stake) {
  return stake / sun_per_trx * energy_per_trx;
}

}  // namespace

void TronAccounts::stake(const Address& owner, std::int64_t trx) {
  const std::scoped_lock lock(mutex_);
  stakes_[owner] += trx * sun_per_trx;
}

void TronAccounts::blacklist(const Address& owner) {
  const std::scoped_lock lock(mutex_);
  blacklist_.insert(owner);
}

void TronAccounts::set_energy(std::int64_t energy) {
  const std::scoped_lock lock(mutex_);
  energy_ = energy;
}

std::int64_t TronAccounts::lent_to(const Address& account) const {
  const std::scoped_lock lock(mutex_);
  return state_of(account).borrowed;
}

std::string TronAccounts::parameters() {
  return std::format(
      R"({{"chainParameter":[{{"key":"getTransactionFee","value":{}}},{{"key":"getAllowMultiSign"}},{{"key":"getEnergyFee","value":{}}}]}})",
      byte_price, energy_price);
}

std::string TronAccounts::resources(const Address& account) const {
  const std::scoped_lock lock(mutex_);
  const State state = state_of(account);
  if (!state.is_active) return "{}";
  return std::format(
      R"({{"freeNetUsed":{},"freeNetLimit":{},"assetNetUsed":[],"EnergyUsed":{},"EnergyLimit":{},"TotalEnergyLimit":180000000000,"TotalEnergyWeight":{}}})",
      state.bandwidth_used, free_bandwidth, state.energy_used, energy_of(state.borrowed),
      180'000'000'000 / energy_per_trx);
}

std::string TronAccounts::free_stake(const Address& owner) const {
  const std::scoped_lock lock(mutex_);
  return unlent(owner) == 0 ? "{}" : std::format(R"({{"max_size":{}}})", unlent(owner));
}

/// The simulated token returns false when a transfer succeeds, as USDT does.
std::string TronAccounts::simulate(const Address& owner, const Address& token,
                                   std::string_view data) const {
  const std::scoped_lock lock(mutex_);
  Payment payment{.contract = token, .from = owner};
  read_call(data, payment);
  if (reverts(payment))
    return R"({"result":{"result":true,"message":"REVERT opcode executed"},"energy_used":1984,"transaction":{"ret":[{"ret":"FAILED"}]}})";
  return std::format(
      R"({{"result":{{"result":true}},"energy_used":64285,"constant_result":["{:064}"]}})", 0);
}

std::string TronAccounts::is_blacklisted(const Address& account) const {
  const std::scoped_lock lock(mutex_);
  return std::format(
      R"({{"result":{{"result":true}},"energy_used":893,"constant_result":["{:064}"]}})",
      blacklist_.count(account));
}

std::string TronAccounts::broadcast(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  try {
    Operation operation = read(bytes);
    const TxHash id = operation.payment.tx_hash;
    if (chain_.block_of(id) || std::ranges::count(chain_.mempool(), id, &Payment::tx_hash) > 0)
      throw Refused("DUP_TRANSACTION_ERROR", "Dup transaction.");
    validate(operation);
    execute(operation, std::ssize(bytes) + 64);
    chain_.pay(operation.payment);
    operations_[id] = operation;
    return std::format(R"({{"result":true,"code":"SUCCESS","txid":"{}","message":""}})",
                       to_hex(id.bytes()));
  } catch (const Refused& refusal) {
    return std::format(R"({{"result":false,"code":"{}","message":"{}"}})", refusal.code,
                       refusal.what());
  }
}

TronAccounts::Operation TronAccounts::read(std::string_view bytes) const {
  const Fields transaction(bytes);
  Fields raw(transaction.texts.at(1));
  Operation operation;
  read_contract(raw.texts.at(11), operation);
  operation.fee_limit = raw.numbers[18];
  Payment& payment = operation.payment;
  payment.tx_hash = TxHash(sha256(transaction.texts.at(1)));

  std::string signature = transaction.texts.at(2);
  signature.back() = static_cast<char>(signature.back() % 27);
  const std::optional<std::string> signer = recover_signer(payment.tx_hash.bytes(), signature);
  if (!signer || token::address_of_key(*signer) != payment.from)
    throw Refused("SIGERROR", "Validate signature error");

  const auto head = chain_.at(chain_.head());
  const std::int64_t low_bits = parse_integer(to_hex(raw.texts.at(1)), 16).value();
  const auto anchor =
      chain_.at(head->id.height - (head->id.height.value - low_bits + 65'536) % 65'536);
  if (!anchor || anchor->id.hash.bytes().substr(8, 8) != raw.texts.at(4))
    throw Refused("TAPOS_ERROR", "Tapos check error.");

  payment.valid_until = Time(Duration(raw.numbers[8]));
  if (payment.valid_until <= head->time ||
      payment.valid_until > head->time + std::chrono::hours(24))
    throw Refused("TRANSACTION_EXPIRATION_ERROR", "Transaction expired");
  return operation;
}

void TronAccounts::read_contract(std::string_view bytes, Operation& operation) {
  Fields contract(bytes);
  Fields parameter(Fields(contract.texts.at(2)).texts.at(2));
  operation.type = static_cast<ContractType>(contract.numbers[1]);
  operation.sun = parameter.numbers[3];
  Payment& payment = operation.payment;
  payment.from = parameter.account(1);
  if (operation.type == ContractType::trigger) {
    payment.contract = parameter.account(2);
    return read_call(parameter.texts.at(4), payment);
  }
  payment.to = parameter.account(
      operation.type == ContractType::delegate || operation.type == ContractType::undelegate ? 4
                                                                                             : 2);
  if (operation.type == ContractType::transfer) payment.amount = Amount(operation.sun);
}

/// The state includes pending transactions, as it does on a real node.
TronAccounts::State TronAccounts::state_of(const Address& account) const {
  State state;
  const std::vector<Payment> pending = chain_.mempool();
  for (const Payment& payment : pending) {
    if (payment.from == account)
      state.promised =
          state.promised + payment.fee + (payment.contract.empty() ? payment.amount : Amount());
  }
  std::vector<Payment> payments;
  for (const auto& block : chain_.blocks_with_payments()) {
    payments.append_range(block->payments);
  }
  payments.append_range(pending);
  for (const Payment& payment : payments) {
    // Receiving tokens does not activate an account.
    if (payment.to == account && payment.contract.empty()) state.is_active = true;
    const auto found = operations_.find(payment.tx_hash);
    if (found == operations_.end()) continue;
    const Operation& operation = found->second;
    std::int64_t stake = operation.type == ContractType::delegate ? operation.sun : 0;
    if (operation.type == ContractType::undelegate) stake = -operation.sun;
    if (payment.to == account) state.borrowed += stake;
    // When the stake is reclaimed, the record of the energy that was used goes with it.
    if (state.borrowed == 0) state.energy_used = 0;
    if (payment.from != account) continue;
    state.lent += stake;
    state.bandwidth_used += operation.bandwidth;
    state.energy_used += operation.energy;
  }
  return state;
}

std::int64_t TronAccounts::unlent(const Address& owner) const {
  return stakes_.contains(owner) ? stakes_.at(owner) - state_of(owner).lent : 0;
}

bool TronAccounts::reverts(const Payment& payment) const {
  return blacklist_.contains(payment.from) ||
         chain_.balance({payment.from, payment.contract}, chain_.head()) < payment.amount;
}

void TronAccounts::validate(const Operation& operation) const {
  const auto require = [](bool is_met, const char* message) {
    if (!is_met) throw Refused("CONTRACT_VALIDATE_ERROR", message);
  };
  const State receiver = state_of(operation.payment.to);
  require(state_of(operation.payment.from).is_active, "account does not exist");
  require(operation.type != ContractType::account_create || !receiver.is_active,
          "Account has existed");
  require(operation.type != ContractType::transfer || operation.sun > 0,
          "Amount must be greater than 0.");
  require(operation.type != ContractType::undelegate || operation.sun <= receiver.borrowed,
          "insufficient delegateFrozenBalance(Energy)");
  if (operation.type != ContractType::delegate) return;
  require(receiver.is_active, "Account not exists");
  require(operation.sun >= sun_per_trx && operation.sun <= unlent(operation.payment.from),
          "delegateBalance must be less than or equal to available FreezeEnergyV2 balance");
}

void TronAccounts::execute(Operation& operation, std::int64_t size) const {
  Payment& payment = operation.payment;
  const State sender = state_of(payment.from);
  const bool is_call = operation.type == ContractType::trigger;
  std::int64_t fee = size * byte_price;
  if (!is_call && !state_of(payment.to).is_active) {
    fee = activation_fee;
  } else if (sender.bandwidth_used + size <= free_bandwidth) {
    fee = 0;
    operation.bandwidth = size;
  }
  const std::int64_t coins =
      parse_integer(
          chain_.balance({payment.from}, chain_.head()).saturating_sub(sender.promised).to_string())
          .value();
  if (coins < fee) throw Refused("BANDWITH_ERROR", "Account resource insufficient error.");
  if (coins < fee + (operation.type == ContractType::transfer ? operation.sun : 0))
    throw Refused("CONTRACT_VALIDATE_ERROR", "balance is not sufficient.");

  if (is_call) {
    const std::int64_t staked = energy_of(sender.borrowed) - sender.energy_used;
    const std::int64_t usable =
        std::min(staked + (coins - fee) / energy_price, operation.fee_limit / energy_price);
    const std::int64_t used = std::min(usable, energy_);
    payment.lacks_energy = usable < energy_;
    payment.fails = payment.lacks_energy || reverts(payment);
    operation.energy = std::min(used, staked);
    fee += (used - operation.energy) * energy_price;
  }
  payment.fee = Amount(fee);
}

}  // namespace depositd::sandbox
