#pragma once

#include <string>

#include "fetch/metadata_store.h"
#include "runners/worker.h"

namespace lockstep {

/// Returns a string that changes whenever this executable or one of its shared objects does.
std::string GetLoadedObjectFingerprints();

/// Returns the SHA-256 of `file`, which is cached in `store` until the file changes. Throws Error if the file
/// cannot be read.
std::string GetCachedFileDigest(const std::string& file, const MetadataStore& store);

/// Returns a string that changes whenever the code of `worker` does. For a command, it covers the arguments
/// and the content of the files that they name. For a linked library, it covers this executable and its
/// shared objects.
std::string ComputeWorkerDigest(const WorkerLaunch& worker, const MetadataStore& store);

}  // namespace lockstep
