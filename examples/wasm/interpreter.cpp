#include "interpreter.h"

#include <wabt/binary-reader.h>
#include <wabt/cast.h>
#include <wabt/error-formatter.h>
#include <wabt/interp/binary-reader-interp.h>
#include <wabt/interp/interp.h>
#include <wabt/wast-parser.h>

#include <map>
#include <stdexcept>

namespace backend {
namespace {

namespace interp = wabt::interp;
using wabt::Type;
using Exports = std::map<std::string, interp::Extern::Ptr>;

Exports MakeSpectest(interp::Store& store) {
  Exports host;
  const std::map<std::string, interp::ValueTypes> prints = {{"print", {}},
                                                            {"print_i32", {Type::I32}},
                                                            {"print_i64", {Type::I64}},
                                                            {"print_f32", {Type::F32}},
                                                            {"print_f64", {Type::F64}},
                                                            {"print_i32_f32", {Type::I32, Type::F32}},
                                                            {"print_f64_f64", {Type::F64, Type::F64}}};
  const auto do_nothing = [](auto&&...) { return wabt::Result::Ok; };
  for (const auto& [name, params] : prints)
    host[name] = interp::HostFunc::New(store, interp::FuncType(params, {}), do_nothing);
  const auto make_constant = [&](Type type, auto number) {
    return interp::Global::New(store, interp::GlobalType(type, interp::Mutability::Const),
                               interp::Value::Make(number));
  };
  host["global_i32"] = make_constant(Type::I32, uint32_t{666});
  host["global_i64"] = make_constant(Type::I64, uint64_t{666});
  host["global_f32"] = make_constant(Type::F32, 666.6F);
  host["global_f64"] = make_constant(Type::F64, 666.6);
  host["table"] = interp::Table::New(store, interp::TableType(Type::FuncRef, wabt::Limits(10, 20)));
  host["memory"] = interp::Memory::New(store, interp::MemoryType(wabt::Limits(1, 2)));
  return host;
}

std::vector<uint8_t> ReadBytes(const std::string& file) {
  std::vector<uint8_t> bytes;
  if (Failed(wabt::ReadFile(file, &bytes))) throw std::runtime_error("cannot read " + file);
  return bytes;
}

EngineError ConvertTrap(const interp::Trap& trap) {
  const std::string message = trap.message();
  if (message == "call stack exhausted") return {"exhaustion", message};
  return {message == "uncaught exception" ? "exception" : "trap", message};
}

class WabtInterpreter : public Interpreter {
 public:
  explicit WabtInterpreter(const wabt::Features& features) : store_(features) {
    registered_["spectest"] = MakeSpectest(store_);
  }

  void Compile(const std::string& file, bool is_text) override {
    if (!is_text) return void(DecodeModule(file));
    const std::vector<uint8_t> bytes = ReadBytes(file);
    wabt::Errors errors;
    const auto lexer = wabt::WastLexer::CreateBufferLexer(file, bytes.data(), bytes.size(), &errors);
    wabt::WastParseOptions options(store_.features());
    std::unique_ptr<wabt::Module> module;
    if (Failed(ParseWatModule(lexer.get(), &module, &errors, &options)))
      throw EngineError{"compile", FormatErrorsToString(errors, wabt::Location::Type::Text)};
  }

  void Instantiate(const std::string& file, int64_t instance) override {
    const interp::Module::Ptr module = DecodeModule(file);
    interp::Trap::Ptr trap;
    interp::RefVec imports;
    for (const interp::ImportType& import_type : module->import_types()) {
      const interp::Extern::Ptr& found = registered_[import_type.module][import_type.name];
      if (!found) throw EngineError{"link", "unknown import " + import_type.name};
      if (Failed(found->Match(store_, import_type, &trap))) throw EngineError{"link", trap->message()};
      imports.push_back(found.ref());
    }
    const auto new_instance = interp::Instance::Instantiate(store_, module.ref(), imports, &trap);
    if (!new_instance) throw ConvertTrap(*trap);
    const std::vector<interp::ExportType>& exports = module->export_types();
    for (size_t i = 0; i < exports.size(); ++i)
      instances_[instance][exports[i].name] = store_.UnsafeGet<interp::Extern>(new_instance->exports()[i]);
  }

  void Register(int64_t instance, const std::string& name) override {
    registered_[name] = instances_[instance];
  }

  std::vector<Bits> InvokeExport(int64_t instance, const std::string& name,
                                 const std::vector<Bits>& arguments) override {
    const interp::Extern::Ptr& found = instances_[instance][name];
    if (!found) throw EngineError{"export", "no such export"};
    if (const auto* global = wabt::dyn_cast<interp::Global>(found.get()))
      return {ConvertFromEngine(global->type().type, global->Get())};

    auto& function = *wabt::cast<interp::Func>(found.get());
    interp::Values params;
    for (const Bits& argument : arguments) params.push_back(ConvertToEngine(argument));
    interp::Values values;
    interp::Trap::Ptr trap;
    // A stack overflow in call_indirect sets the trap, though the call reports success.
    if (Failed(function.Call(store_, params, values, &trap)) || !trap.empty()) throw ConvertTrap(*trap);
    std::vector<Bits> results;
    results.reserve(values.size());
    for (size_t i = 0; i < values.size(); ++i)
      results.push_back(ConvertFromEngine(function.type().results[i], values[i]));
    return results;
  }

 private:
  interp::Module::Ptr DecodeModule(const std::string& file) {
    const std::vector<uint8_t> bytes = ReadBytes(file);
    const wabt::ReadBinaryOptions options(store_.features(), nullptr, true, true, true);
    wabt::Errors errors;
    interp::ModuleDesc description;
    if (Failed(ReadBinaryInterp(file, bytes.data(), bytes.size(), options, &errors, &description)))
      throw EngineError{"compile", FormatErrorsToString(errors, wabt::Location::Type::Binary)};
    return interp::Module::New(store_, description);
  }

  // wabt stores a value in a union, so every numeric type can be passed as the low bits of a v128.
  interp::Value ConvertToEngine(const Bits& bits) {
    if (bits.type != "externref" && bits.type != "funcref") {
      v128 vector{};
      vector.set_u64(0, bits.low);
      vector.set_u64(1, bits.high);
      return interp::Value::Make(vector);
    }
    if (bits.low == 0) return interp::Value::Make(interp::Ref::Null);
    interp::Foreign::Ptr& object = host_objects_[bits.low];
    if (!object) object = interp::Foreign::New(store_, nullptr);
    return interp::Value::Make(object.ref());
  }

  Bits ConvertFromEngine(Type type, interp::Value value) const {
    if (type == Type::I32 || type == Type::F32) return {type.GetName(), value.Get<uint32_t>()};
    if (!type.IsRef()) return {type.GetName(), value.Get<v128>().u64(0), value.Get<v128>().u64(1)};
    for (const auto& [number, object] : host_objects_) {
      if (object.ref() == value.Get<interp::Ref>()) return {type.GetName(), number};
    }
    return {type.GetName(), value.Get<interp::Ref>() == interp::Ref::Null ? 0 : UINT64_MAX};
  }

  interp::Store store_;
  std::map<int64_t, Exports> instances_;
  std::map<std::string, Exports> registered_;
  std::map<uint64_t, interp::Foreign::Ptr> host_objects_;
};

}  // namespace

std::unique_ptr<Interpreter> MakeInterpreter(const std::vector<std::string>& proposals) {
  wabt::Features features;
  for (const std::string& proposal : proposals) {
    if (proposal == "exceptions") features.enable_exceptions();
    if (proposal == "memory64") features.enable_memory64();
    if (proposal == "tail-call") features.enable_tail_call();
  }
  return std::make_unique<WabtInterpreter>(features);
}

std::string GetVersion() { return WABT_VERSION_STRING; }

}  // namespace backend
