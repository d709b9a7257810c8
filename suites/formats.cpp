#include <ranges>

#include "suites/cel/envcheck.h"
#include "suites/cel/simple.h"
#include "suites/contracts/contracts.h"
#include "suites/input_schema.h"
#include "suites/marked/marked.h"
#include "suites/wasm/format.h"

namespace lockstep {

void ReadFormats(const YamlField& map, InputSchema& schema) {
  using SettingsReader = FormatFactory (*)(const YamlField& settings);
  static const std::map<std::string, SettingsReader> readers = {{"cel-simple", cel::ReadSimpleFormat},
                                                                {"contracts", ReadContractsFormat},
                                                                {"envcheck", cel::ReadEnvcheckFormat},
                                                                {"marked", marked::ReadFormat},
                                                                {"wasm", wasm::ReadFormat}};
  map.ValidateKeys(readers | std::views::keys | std::ranges::to<std::vector>());
  for (const auto& [name, read_settings] : readers) {
    if (map[name].is_present()) schema.formats[name] = read_settings(map[name]);
  }
}

}  // namespace lockstep
