#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// All of these throw an InputError that names the path and the cause.
namespace depositd::os {

using Path = std::filesystem::path;

/// An open file or folder, which child processes do not inherit.
class File {
public:
  /// Takes the flags of open(2). What it creates is for its owner alone.
  File(const Path& path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }

  /// Takes a lock that lasts until every holder of this descriptor has closed it or died.
  [[nodiscard]] bool try_lock() const;
  /// Waits for that lock.
  void lock() const;

private:
  int descriptor_;
};

std::string read_file(const Path& path, std::size_t max_bytes);

/// Makes a new file of mode 0600. It appears whole or not at all, even after a power cut.
void create_private_file(const Path& path, std::string_view content);

/// The same, in place of any file that is there or that a link there leads to. The owner stays.
void replace_private_file(const Path& path, std::string_view content);

/// Makes a folder of mode 0700, unless it is there.
void create_private_folder(const Path& path);

/// A fresh folder that is removed with all its content.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

private:
  Path path_;
};

}  // namespace depositd::os
