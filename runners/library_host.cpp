#include "runners/library_host.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "base/io/file_descriptor.h"
#include "runners/protocol.h"

namespace lockstep {
namespace {

std::map<std::string, Library>& GetLibraryRegistry() {
  static std::map<std::string, Library> libraries;
  return libraries;
}

Outcome CallLibrary(const Library& library, const Input& input) {
  if (!input.folder.empty() && chdir(input.folder.c_str()) != 0)
    return Outcome::Crash("cannot change to the directory " + input.folder);
  try {
    return library.run(input);
  } catch (const std::exception& error) {
    return Outcome::Crash(std::string("the library threw an exception: ") + error.what());
  }
}

// If the library calls exit(), the test program's exit handlers must not run in this forked process.
void ExitImmediately(int status, void* /*unused*/) {
  std::fflush(stdout);
  _exit(status);
}

}  // namespace

void RegisterLibrary(Library library) {
  const std::string engine = library.engine;
  GetLibraryRegistry()[engine] = std::move(library);
}

std::optional<Library> FindRegisteredLibrary(const std::string& engine) {
  const auto found = GetLibraryRegistry().find(engine);
  return found == GetLibraryRegistry().end() ? std::nullopt : std::optional(found->second);
}

void ServeLibrary(const Library& library, const Environment& environment) {
  on_exit(ExitImmediately, nullptr);
  clearenv();
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  // The protocol moves to other file descriptors, so that the library can use stdin and stdout.
  FILE* requests = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
  const FileDescriptor replies(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  dup2(FileDescriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  // Buffered output would be lost in a crash.
  std::setvbuf(stdout, nullptr, _IONBF, 0);

  std::string reply = protocol::EncodeHandshake(
      {.info = {.version = library.version, .capabilities = library.capabilities}, .accepts_tags = true});
  char* line = nullptr;
  size_t capacity = 0;
  while (WriteAll(replies.get(), reply += '\n') && getline(&line, &capacity, requests) > 0) {
    const auto [id, input] = protocol::DecodeRequest(line);
    reply = protocol::EncodeReply(id, CallLibrary(library, input));
    std::fflush(stdout);
  }
}

}  // namespace lockstep
