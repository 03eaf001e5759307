#include "keys/credentials.hpp"

#include <format>

#include <fcntl.h>

#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/hex.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "os/environment.hpp"

namespace depositd {
namespace {

constexpr std::size_t min_admin_key_size = 16;
constexpr const char* master_variable = "DEPOSITD_MASTER_KEY";
constexpr const char* master_file = "master.key";

struct FoundKey {
  Secret text;
  std::string source;
};

FoundKey find_key(const std::string& variable, const os::Path& file, std::string_view fresh) {
  if (auto value = os::environment_variable(variable)) return {Secret(std::move(*value)), variable};
  if (!fresh.empty() && !exists(file)) {
    os::create_private_folder(file.parent_path());
    os::create_private_file(file, fresh);
  }
  return {Secret::read(os::File(file, O_RDONLY).descriptor(), 65536), file};
}

/// Returns a new random key, as a line for the master key file.
Secret fresh_master_key() {
  const Secret bytes(random_bytes(SecretBox::key_size));
  Secret line(to_base64(bytes.view()));
  line.append("\n");
  return line;
}

SecretBox parse_master_keys(const FoundKey& found) {
  try {
    return SecretBox::parse(found.text.view());
  } catch (const InputError& error) {
    throw InputError("{} {}", found.source, error.what());
  }
}

}  // namespace

Credentials Credentials::load(const os::Path& data_dir) {
  const FoundKey admin = find_key("DEPOSITD_ADMIN_KEY", data_dir / "admin.key",
                                  "dk_" + to_hex(random_bytes(24)) + '\n');
  const std::string_view text = trim(admin.text.view());
  if (text.size() < min_admin_key_size)
    throw InputError("{} must hold at least {} characters", admin.source, min_admin_key_size);
  return {std::string(text), load_master_keys(data_dir)};
}

SecretBox Credentials::load_master_keys(const os::Path& data_dir) {
  return parse_master_keys(
      find_key(master_variable, data_dir / master_file, fresh_master_key().view()));
}

std::string Credentials::existing_admin_key(const os::Path& data_dir) {
  return std::string(trim(find_key("DEPOSITD_ADMIN_KEY", data_dir / "admin.key", "").text.view()));
}

SecretBox Credentials::existing_master_keys(const os::Path& data_dir) {
  if (!os::environment_variable(master_variable) && !exists(data_dir / master_file))
    throw InputError("the master key is needed, in {} or {}", master_variable,
                     (data_dir / master_file).string());
  return parse_master_keys(find_key(master_variable, data_dir / master_file, ""));
}

SecretBox Credentials::add_master_key(const os::Path& data_dir) {
  FoundKey found = find_key(master_variable, data_dir / master_file, "");
  const int version = parse_master_keys(found).version() + 1;
  if (found.source == master_variable)
    throw InputError(
        "every secret is already sealed with the newest master key. To rotate, add \",{}:\" and "
        "the output of `openssl "
        "rand -base64 32` to {}",
        version, master_variable);

  found.text.append(std::format("{}{}:", found.text.view().ends_with('\n') ? "" : "\n", version));
  found.text.append(fresh_master_key().view());
  SecretBox keys = parse_master_keys(found);
  os::replace_private_file(data_dir / master_file, found.text.view());
  return keys;
}

}  // namespace depositd
