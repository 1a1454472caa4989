#pragma once

// The journal of a sweep holds one JSON object a line: a context wherever a run starts or resumes
// or has loaded another library, and a case whenever one finishes. A later line of a case replaces
// the earlier.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <exception>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tare/io/destination.hpp>
#include <tare/io/schema.hpp>
#include <tare/support/process.hpp>
#include <tare/support/stopwatch.hpp>

namespace tare::detail {

inline constexpr std::string_view journal_opening = R"({"journal":1,"context":)";

/// Empty if not even the first line was completed. A torn line is passed over.
inline std::optional<results> read_journal(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw io::file_error("read", path);
  std::optional<results> run;
  std::unordered_map<std::size_t, std::size_t> places;
  try {
    for (std::string line; std::getline(file, line);) {
      const std::string_view opening = journal_opening.substr(0, line.size());
      if (!run && !line.starts_with(opening)) fail("it does not start with a context");
      const io::json entry = io::json::parse(line, nullptr, false);
      if (entry.is_discarded()) continue;
      if (!line.starts_with(journal_opening)) {
        case_result result = io::read_case(entry);
        std::vector<case_result>& cases = run.value().cases;
        const std::size_t place =
            result.index ? places.try_emplace(*result.index, cases.size()).first->second
                         : cases.size();
        if (place == cases.size()) cases.emplace_back();
        cases[place] = std::move(result);
        continue;
      }
      const auto context = io::read<run_context>(entry.at("context"));
      if (!run) run = results{.context = context};
      add_devices(run->context, context.devices);
      add_libraries(run->context.sweep.libraries, context.sweep.libraries);
    }
  } catch (const std::exception& why) {
    throw input_error("'" + path + "' is not a tare journal: " + why.what());
  }
  if (file.bad()) throw io::file_error("read", path);
  return run;
}

/// The journal beside an output. While it is open, no other run can open it, on any machine.
class journal {
 public:
  static std::string beside(const std::string& output) {
    return io::detail::resolved(output).string() + std::string(io::journal_suffix);
  }

  explicit journal(const std::string& output) : path_(beside(output)) {
    io::wait_for_lock(output, [this] { return lock(); });
  }
  journal(const journal&) = delete;
  journal& operator=(const journal&) = delete;
  ~journal() {
    if (file_ && empty()) remove();
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  /// An empty journal is removed when it is closed.
  [[nodiscard]] bool empty() const { return lseek(file_.get(), 0, SEEK_END) == 0; }

  /// Replaces what the journal holds.
  void start(const results& so_far) {
    std::string lines = context_line(so_far.context);
    for (const auto& result : so_far.cases) lines += case_line(result);
    clear();
    worth_keeping_ = false;
    write(lines);
    worth_keeping_ = !so_far.cases.empty();
  }

  /// Goes on after what the journal holds, which may end in a torn line.
  void resume(const run_context& context) { write("\n" + context_line(context)); }

  /// The case then survives the end of this process. Within seconds it survives a power cut too:
  /// waiting for the disk each time would cost more than a short case does.
  void append(const case_result& result) {
    constexpr double sync_interval = 2;
    write(case_line(result));
    worth_keeping_ = true;
    if (since_sync_.elapsed() < sync_interval) return;
    if (fdatasync(file_.get()) != 0) throw io::file_error("write", path_);
    since_sync_.lap();
  }

  void remove() {
    unlink(path_.c_str());
    file_ = descriptor();
  }

 private:
  static std::string context_line(const run_context& context) {
    return std::string(journal_opening) + io::dump(io::write(context)) + "}\n";
  }
  static std::string case_line(const case_result& result) {
    return io::dump(io::write_case(result)) + "\n";
  }

  bool lock() {
    file_ = descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file_) throw io::file_error("write", path_);
    // A cluster's file system may have no locks at all, which is no reason not to run.
    if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
    // Its last holder may have removed the file after we opened it.
    struct stat held{};
    struct stat named{};
    return fstat(file_.get(), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
  }

  void clear() const {
    if (ftruncate(file_.get(), 0) != 0) throw io::file_error("write", path_);
  }

  /// A journal that fails before it has a case of its own is emptied. It would be litter, and would
  /// hide from `--resume` the results file that it was started from.
  void write(const std::string& lines) const {
    if (io::write_all(file_.get(), lines)) return;
    const int cause = errno;
    if (!worth_keeping_) clear();
    throw io::file_error("write", path_, cause);
  }

  std::string path_;
  descriptor file_;
  stopwatch since_sync_;
  bool worth_keeping_ = true;
};

}  // namespace tare::detail
