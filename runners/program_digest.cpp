#include "runners/program_digest.h"

#include <link.h>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/process/environment.h"

namespace lockstep {

// Uses file fingerprints, since hashing a test executable after every link would take longer than the
// self-test that the digest avoids.
std::string GetLoadedObjectFingerprints() {
  std::string fingerprints = GetFileFingerprint("/proc/self/exe");
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* result) {
        *static_cast<std::string*>(result) += GetFileFingerprint(object->dlpi_name);
        return 0;
      },
      &fingerprints);
  return fingerprints;
}

std::string GetCachedFileDigest(const std::string& file, const MetadataStore& store) {
  const std::string key = "sha256 of " + file + GetFileFingerprint(file);
  std::string digest = store.LoadValue(key).text();
  if (digest.empty()) {
    digest = ComputeFileSha256(file);
    store.StoreRecord(key, digest);
  }
  return digest;
}

std::string ComputeWorkerDigest(const WorkerLaunch& worker, const MetadataStore& store) {
  const auto* command = std::get_if<WorkerCommand>(&worker.target);
  if (!command) return ComputeSha256(GetLoadedObjectFingerprints());
  Value::List components{command->directory};
  for (const std::string& argument : command->argv) {
    const bool is_program = &argument == &command->argv.front();
    const fs::path file =
        command->directory / (is_program ? FindTool(argument).value_or("") : fs::path(argument));
    components.emplace_back(argument);
    if (IsFile(file)) components.emplace_back(GetCachedFileDigest(file, store));
  }
  return ComputeSha256(ToJson(components));
}

}  // namespace lockstep
