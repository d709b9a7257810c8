#include "suites/cel/probe_input.h"

#include <format>

#include "base/io/files.h"
#include "base/text/template.h"
#include "base/text/text.h"

namespace lockstep::cel {
namespace {

Value SubstituteProbe(Value value, const std::string& expression) {
  if (value.As<std::string>() != nullptr)
    return Template(value.text(), {"probe"}).Fill({{"probe", expression}});
  if (auto* list = value.As<Value::List>()) {
    for (Value& item : *list) item = SubstituteProbe(item, expression);
  }
  if (auto* map = value.As<Value::Map>()) {
    for (auto& entry : *map) entry.second = SubstituteProbe(entry.second, expression);
  }
  return value;
}

}  // namespace

ProbeInput::ProbeInput(const YamlField& settings)
    : fields_(settings.GetRequired("input", R"({expr: "{probe}"})").ToValue()),
      files_(settings["files"].ToValue()) {
  for (const YamlField& file : settings["files"].GetEntries()) {
    if (file.key().contains("/"))
      file.AddError(std::format(R"(file name "{}" in "files" contains a directory)", file.key()),
                    "remove the directory");
  }
  try {
    const Value templates = Value::List{fields_, files_};
    if (!fields_.is_null() && SubstituteProbe(templates, "a") == SubstituteProbe(templates, "b"))
      settings.AddError(R"(neither "input" nor "files" contains {probe})",
                        "add the placeholder {probe} to one of them");
  } catch (const Error& error) {
    settings.AddError(error);
  }
}

Case ProbeInput::MakeCase(const std::string& expression, const Location& where, const FormatContext& context,
                          InputReader& reader) const {
  fs::path directory = fs::weakly_canonical(fs::path(where.file).parent_path());
  if (const Value files = SubstituteProbe(files_, expression); !files.map().empty()) {
    directory = context.get_generated_directory(ToJson(files), [&](const fs::path& output_directory) {
      for (const auto& [name, content] : files.map())
        WriteFile(output_directory / name,
                  content.As<std::string>() != nullptr ? content.text() : ToJson(content));
    });
  }
  Case test{.where = where};
  reader.Read(SubstituteProbe(fields_, expression), directory, test);
  test.input.files.push_back(where.file);
  return test;
}

}  // namespace lockstep::cel
