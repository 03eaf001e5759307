#include "os/files.hpp"

#include <array>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "codec/input_error.hpp"

namespace depositd::os {
namespace {

InputError file_error(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  return InputError("cannot {} {}: {}", action, path.string(), cause);
}

/// Writes a temporary file, and then calls `place` to give the file its final name.
void publish_file(const Path& path, std::string_view content,
                  int (*place)(const char*, const char*)) {
  const Path temporary = path.string() + ".new";
  // A crash can leave the temporary name as a second link to the real file, which must not be
  // overwritten.
  unlink(temporary.c_str());
  const File file(temporary, O_WRONLY | O_CREAT | O_EXCL);
  // When root replaces a file, the file keeps its owner, so that the service can still read it.
  struct stat old{};
  const bool keeps_owner = geteuid() != 0 || stat(path.c_str(), &old) != 0 ||
                           fchown(file.descriptor(), old.st_uid, old.st_gid) == 0;
  const bool is_done =
      keeps_owner &&
      write(file.descriptor(), content.data(), content.size()) == std::ssize(content) &&
      fsync(file.descriptor()) == 0 && place(temporary.c_str(), path.c_str()) == 0;
  const int cause = errno;
  unlink(temporary.c_str());
  errno = cause;
  if (!is_done) throw file_error("create", path);
  fsync(File(std::filesystem::absolute(path).parent_path(), O_RDONLY).descriptor());
}

}  // namespace

File::File(const Path& path, int flags) : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0600)) {
  if (descriptor_ < 0) throw file_error("open", path);
}

File::~File() {
  close(descriptor_);
}

bool File::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
}

void File::lock() const {
  while (flock(descriptor_, LOCK_EX) != 0) {
    if (errno != EINTR) throw file_error("lock", "a file");
  }
}

std::string read_file(const Path& path, std::size_t max_bytes) {
  const File file(path, O_RDONLY);
  std::string content;
  std::array<char, 65536> buffer{};
  while (const ssize_t count = read(file.descriptor(), buffer.data(), buffer.size())) {
    if (count < 0) throw file_error("read", path);
    content.append(buffer.data(), count);
    if (content.size() > max_bytes) {
      throw InputError("{} is larger than {} bytes", path.string(), max_bytes);
    }
  }
  return content;
}

void create_private_file(const Path& path, std::string_view content) {
  publish_file(path, content, link);
}

void replace_private_file(const Path& path, std::string_view content) {
  publish_file(std::filesystem::weakly_canonical(path), content, rename);
}

void create_private_folder(const Path& path) {
  std::error_code reported_below;
  std::filesystem::create_directories((path / "").parent_path().parent_path(), reported_below);
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw file_error("create", path);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "depositd-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw file_error("create", pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace depositd::os
