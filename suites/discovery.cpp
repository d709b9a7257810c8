#include "suites/discovery.h"

#include <algorithm>
#include <atomic>
#include <format>
#include <future>
#include <map>
#include <mutex>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/io/files.h"
#include "base/out_of_memory.h"
#include "base/text/text.h"
#include "suites/candidate_files.h"
#include "suites/ptests/ptests.h"
#include "suites/suite_format.h"

namespace lockstep {
namespace {

class Discovery {
 public:
  Discovery(const FormatContext& context, Diagnostics& diagnostics)
      : root_(context.root), diagnostics_(diagnostics) {
    formats_.push_back(MakePtestsFormat(context));
    for (const FormatFactory& make_format : context.schema.formats | std::views::values)
      formats_.push_back(make_format(context));
  }

  void FindSuites(const FormatContext& context) {
    for (const CandidateDirectory& directory : ListCandidateFiles(context, diagnostics_)) {
      for (const std::string& name : directory.file_names) MatchFormats(directory.path / name);
    }
  }

  std::vector<Case> ReadSuites(size_t thread_count) {
    std::vector<Suite*> parallel_suites;
    for (Suite& suite : suites_) {
      if (suite.format->CanReadInParallel()) {
        parallel_suites.push_back(&suite);
      } else {
        ReadSuite(suite);
      }
    }
    std::atomic<size_t> next_index = 0;
    std::vector<std::future<void>> readers(std::min(thread_count, parallel_suites.size()));
    for (auto& reader : readers) {
      reader = std::async(std::launch::async, [&] {
        for (size_t index = next_index++; index < parallel_suites.size(); index = next_index++)
          ReadSuite(*parallel_suites[index]);
      });
    }
    for (auto& reader : readers) reader.get();

    std::vector<Case> cases;
    cases.reserve(std::ranges::fold_left(
        suites_, 0UZ, [](size_t count, const Suite& suite) { return count + suite.cases.size(); }));
    for (Suite& suite : suites_) cases.append_range(std::exchange(suite.cases, {}) | std::views::as_rvalue);
    return cases;
  }

 private:
  struct Suite {
    SuiteFormat* format;
    fs::path file;
    std::vector<Case> cases;
  };

  void ReadSuite(Suite& suite) {
    try {
      suite.cases =
          TranslateBadAlloc(suite.file, [&] { return suite.format->Read(suite.file, diagnostics_); });
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      diagnostics_.Add(error, {suite.file});
    }
  }

  void MatchFormats(const fs::path& file) {
    const fs::path path = file.lexically_relative(root_);
    for (const auto& format : formats_) {
      if (const auto suggested_name = format->SuggestFileName(file)) {
        diagnostics_.Add(Fault{{file},
                               "the file looks like a suite, but its name matches no suite format",
                               std::format("rename it to {}", *suggested_name)});
      }
      if (format->MatchesFile(path)) suites_.push_back({format.get(), file, {}});
    }
  }

  fs::path root_;
  Diagnostics& diagnostics_;
  std::vector<std::unique_ptr<SuiteFormat>> formats_;
  std::vector<Suite> suites_;
  std::mutex mutex_;
};

// If cases provide capabilities with a prefix, reports each requirement with that prefix that no case
// provides.
void ValidateProvidedCapabilities(const std::vector<Case>& cases, Diagnostics& diagnostics) {
  std::map<std::string_view, std::vector<std::string>> provided;
  for (const Case& test : cases) {
    if (!test.provides.empty()) provided[SplitOnce(test.provides, ':').first].push_back(test.provides);
  }
  for (const Case& test : cases) {
    for (const std::string& requirement : test.requirements) {
      const auto names = provided.find(SplitOnce(requirement, ':').first);
      if (names == provided.end() || std::ranges::contains(names->second, requirement)) continue;
      diagnostics.Add(Fault{test.where, std::format("no case provides \"{}\"", requirement),
                            TruncateMiddle(FormatSuggestion(requirement, names->second), 300)});
    }
  }
}

// Reports cases of different suites that have the same id, which requires a "/" in one of their names.
void ValidateUniqueIds(const std::vector<Case>& cases, Diagnostics& diagnostics) {
  if (std::ranges::none_of(cases, [](const Case& test) { return test.name.contains('/'); })) return;
  std::unordered_map<std::string, const Case*> cases_by_id;
  for (const Case& test : cases) {
    const auto [first, is_new] = cases_by_id.try_emplace(test.id(), &test);
    if (is_new || first->second->suite == test.suite) continue;
    diagnostics.Add(Fault{test.where,
                          std::format(R"(the full name "{}" is also that of the case at {})", test.id(),
                                      Describe(first->second->where)),
                          "rename one of the cases"});
  }
}

// Adds the suite file of each providing case to the input files of the cases that require its capability.
void AddProviderFiles(std::vector<Case>& cases) {
  std::map<std::string_view, std::string_view> files;
  for (const Case& test : cases) {
    if (!test.provides.empty()) files.emplace(test.provides, test.where.file);
  }
  for (Case& test : cases) {
    for (const std::string& requirement : test.requirements) {
      if (const auto file = files.find(requirement); file != files.end())
        test.input.files.emplace_back(file->second);
    }
  }
}

std::vector<Case> ReadAllSuites(const FormatContext& context, Diagnostics& diagnostics, int thread_count) {
  try {
    Discovery discovery(context, diagnostics);
    discovery.FindSuites(context);
    return discovery.ReadSuites(thread_count);
  } catch (const Error& error) {
    diagnostics.Add(error);
    return {};
  }
}

}  // namespace

std::vector<Case> DiscoverCases(const FormatContext& context, Diagnostics& diagnostics, int thread_count) {
  Diagnostics suite_diagnostics;
  std::vector<Case> cases = ReadAllSuites(context, suite_diagnostics, thread_count);
  ValidateProvidedCapabilities(cases, suite_diagnostics);
  ValidateUniqueIds(cases, suite_diagnostics);
  AddProviderFiles(cases);
  try {
    suite_diagnostics.ThrowIfAny();
  } catch (const Error& error) {
    for (Fault diagnostic : error.faults()) {
      if (!context.engine_name.empty())
        diagnostic.message += std::format(" (engine: {})", context.engine_name);
      diagnostics.Add(std::move(diagnostic));
    }
  }
  return cases;
}

}  // namespace lockstep
