#include "workflows/access/requests.hpp"

#include "codec/hash.hpp"
#include "core/refusal.hpp"
#include "store/access/audit_log.hpp"

namespace depositd {

void log_request(store::Transaction& transaction, std::string actor, std::string request,
                 std::optional<std::string> detail, Time now) {
  store::append_log_entry(transaction, {LogId(random_bytes(LogId::capacity)), now, std::move(actor),
                                        std::move(request), std::move(detail)});
}

std::optional<StoredReply> begin_idempotent(store::Transaction& transaction,
                                            const SecretBox& secrets, const store::Bytes& key,
                                            const store::Bytes& request_hash, Time now) {
  const auto earlier = store::claim_idempotency_key(transaction, key, request_hash, now);
  if (!earlier) return std::nullopt;
  if (earlier->request.value != request_hash.value)
    throw Refusal(Refusal::Kind::conflict, "idempotency_key_reused",
                  "this Idempotency-Key was used for another request");
  return StoredReply{earlier->status, secrets.open(earlier->body.value, key.value).value()};
}

void end_idempotent(store::Transaction& transaction, const SecretBox& secrets,
                    const store::Bytes& key, int status, std::string_view body) {
  store::save_reply(transaction, key, status, {secrets.seal(body, key.value)});
}

}  // namespace depositd
