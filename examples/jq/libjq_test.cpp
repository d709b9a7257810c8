// Runs the suite in this directory on libjq, linked in as head, beside two released binaries.
#include <lockstep/gtest.h>
#include <lockstep/library.h>

extern "C" {
#include <jq.h>
}

namespace {

using lockstep::Outcome;

// Takes ownership of `value`, as libjq's own functions do.
std::string ConvertToString(jv value) {
  const jv text = jv_get_kind(value) == JV_KIND_STRING ? value : jv_dump_string(value, 0);
  std::string result = jv_string_value(text);
  jv_free(text);
  return result;
}

Outcome EvaluateFilter(jq_state* jq, const lockstep::Input& input) {
  std::string errors;
  jq_set_error_cb(
      jq,
      [](void* output, jv message) { *static_cast<std::string*>(output) += ConvertToString(message) + "\n"; },
      &errors);
  if (jq_compile(jq, input.fields["filter"].text().c_str()) == 0) return Outcome::Refusal("compile", errors);

  jq_start(jq, jv_parse(lockstep::ToJson(input.fields["input"]).c_str()), 0);
  lockstep::Value::List results;
  jv next = jq_next(jq);
  for (; jv_is_valid(next) != 0; next = jq_next(jq))
    results.push_back(lockstep::ParseJson(ConvertToString(jv_dump_string(next, 0))));
  if (jv_invalid_has_msg(jv_copy(next)) == 0) return Outcome::OfValues(results);
  Outcome error = Outcome::Refusal("run", ConvertToString(jv_invalid_get_msg(next)));
  // The binaries report the results before an error under the same name.
  error.details = {{"values", results}};
  return error;
}

Outcome RunCase(const lockstep::Input& input) {
  jq_state* jq = jq_init();
  Outcome outcome = EvaluateFilter(jq, input);
  jq_teardown(&jq);
  return outcome;
}

// libjq does not report its version. 1.7 is the first to have abs, and 1.8 the first to have trim.
std::string DetectVersion() {
  const auto is_supported = [](const char* filter) {
    return RunCase({lockstep::Value::Map{{"filter", filter}}}).is_answer();
  };
  if (is_supported("\"\" | trim")) return "1.8";
  return is_supported("0 | abs") ? "1.7" : "1.6";
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  lockstep::RegisterLibrary({.engine = "jq", .run = RunCase, .version = DetectVersion()});
  return lockstep::RunAllTestsWithRunners(".", {"head", "1.8.1", "1.7.1"});
}
