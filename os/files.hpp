#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// On failure, these functions throw an InputError that names the path and the cause.
namespace depositd::os {

using Path = std::filesystem::path;

/// An open file or folder, which child processes do not inherit.
class File {
public:
  /// Takes the flags of open(2). A file that this creates has mode 0600.
  File(const Path& path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }

  /// Takes an exclusive lock, or returns false if the file is already locked. The lock lasts until
  /// every holder of this descriptor has closed it or died.
  [[nodiscard]] bool try_lock() const;
  /// Takes the same lock as `try_lock`, but waits until the lock is free.
  void lock() const;

private:
  int descriptor_;
};

std::string read_file(const Path& path, std::size_t max_bytes);

/// Creates a new file of mode 0600. The file appears complete or not at all, even after a power
/// cut.
void create_private_file(const Path& path, std::string_view content);

/// Works like `create_private_file`, but replaces an existing file. If `path` is a symbolic link,
/// replaces the link's target. The file keeps its owner.
void replace_private_file(const Path& path, std::string_view content);

/// Creates a folder of mode 0700, unless the folder exists.
void create_private_folder(const Path& path);

/// A new temporary folder. The destructor removes the folder with all its content.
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
