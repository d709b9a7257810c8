// Runs rules.lua on the Lua that this file is linked with. LUA_HOST is the name of the function to define.
#include "lua_host.h"

#include <chrono>
#include <future>
#include <lua.hpp>
#include <map>
#include <memory>
#include <stdexcept>

namespace {

using lockstep::Outcome;
using lockstep::Value;
using Clock = std::chrono::steady_clock;

void PushValue(lua_State* lua, const Value& value) {
  if (const Value* digits = value.Find("$double")) {
    lua_pushnumber(lua, std::stod(digits->text()));
  } else if (const auto* integer = value.As<int64_t>()) {
    lua_pushinteger(lua, *integer);
  } else if (const auto* flag = value.As<bool>()) {
    lua_pushboolean(lua, static_cast<int>(*flag));
  } else if (const auto* text = value.As<std::string>()) {
    lua_pushlstring(lua, text->data(), text->size());
  } else if (value.is_null()) {
    lua_pushnil(lua);
  } else {
    lua_newtable(lua);
    lua_Integer index = 0;
    for (const Value& item : value.list()) {
      PushValue(lua, item);
      lua_seti(lua, -2, ++index);
    }
    for (const auto& [key, item] : value.map()) {
      PushValue(lua, item);
      lua_setfield(lua, -2, key.c_str());
    }
  }
}

Value PopValue(lua_State* lua) {
  Value value;
  if (lua_isinteger(lua, -1) != 0) {
    value = lua_tointeger(lua, -1);
  } else if (lua_type(lua, -1) == LUA_TNUMBER) {
    value = lua_tonumber(lua, -1);
  } else if (lua_type(lua, -1) == LUA_TBOOLEAN) {
    value = lua_toboolean(lua, -1) != 0;
  } else if (lua_type(lua, -1) == LUA_TSTRING) {
    value = lua_tostring(lua, -1);
  } else if (lua_type(lua, -1) == LUA_TTABLE && lua_rawlen(lua, -1) > 0) {
    Value::List items;
    while (lua_geti(lua, -1, std::ssize(items) + 1) != LUA_TNIL) items.push_back(PopValue(lua));
    lua_pop(lua, 1);
    value = std::move(items);
  } else if (lua_type(lua, -1) == LUA_TTABLE) {
    // Sorted, since the order of a table changes from run to run.
    std::map<std::string, Value> entries;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
      const std::string key = lua_tostring(lua, -2);
      entries[key] = PopValue(lua);
    }
    value = Value::Map(entries.begin(), entries.end());
  }
  lua_pop(lua, 1);
  return value;
}

// One Lua state, with the table that rules.lua returns on its stack.
class LuaEngine {
 public:
  LuaEngine() {
    luaL_checkversion(lua_.get());
    luaL_openlibs(lua_.get());
    *static_cast<LuaEngine**>(lua_getextraspace(lua_.get())) = this;
    if (luaL_dofile(lua_.get(), RULES_LUA) != 0) throw std::runtime_error(PopValue(lua_.get()).text());
  }

  Value HandleRequest(const Value& request) {
    lua_State* lua = lua_.get();
    timed_out_ = false;
    const auto* timeout = request["timeout"].As<int64_t>();
    if (timeout) deadline_ = Clock::now() + std::chrono::milliseconds(*timeout);
    lua_sethook(lua, timeout ? StopAtDeadline : nullptr, LUA_MASKCOUNT, 10'000);
    lua_getfield(lua, -1, request["op"].text().c_str());
    PushValue(lua, request);
    const int status = lua_pcall(lua, 1, 1, 0);
    Value reply = PopValue(lua);
    if (timed_out_) return Value::Map{{"error", Value::Map{{"kind", "timeout"}}}};
    if (status != LUA_OK) throw std::runtime_error(reply.text());
    // A table cannot hold nil.
    if (request["op"] == "run" && reply.Find("output") == nullptr) reply.Set("output", {});
    return reply;
  }

 private:
  static void StopAtDeadline(lua_State* lua, lua_Debug* /*debug_info*/) {
    LuaEngine& engine = **static_cast<LuaEngine**>(lua_getextraspace(lua));
    engine.timed_out_ = Clock::now() >= engine.deadline_;
    if (engine.timed_out_) luaL_error(lua, "timed out");
  }

  std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
  Clock::time_point deadline_;
  bool timed_out_ = false;
};

// A Lua state is single-threaded, so each thread load_requests the rules into its own state.
Value RunBatch(const Value& load, const Value& request) {
  const Value::List& runs = request["runs"].list();
  const auto thread_count = static_cast<size_t>(request["threads"].number().value_or(1));
  Value::List results(runs.size());
  const auto run_slice = [&](size_t first) {
    LuaEngine engine;
    engine.HandleRequest(load);
    for (size_t i = first; i < runs.size(); i += thread_count)
      results[i] =
          engine.HandleRequest(Value::Map{{"op", "run"}, {"set", request["set"]}, {"facts", runs[i]}});
  };
  std::vector<std::future<void>> threads(thread_count);
  for (size_t i = 0; i < thread_count; ++i) threads[i] = std::async(std::launch::async, run_slice, i);
  for (std::future<void>& thread : threads) thread.get();
  return Value::Map{{"results", std::move(results)}};
}

// This runs in a forked child, so each instance has its own static variables.
Outcome RunRequest(const lockstep::Input& input) {
  static LuaEngine engine;
  static std::map<std::string, Value> load_requests;
  const Value& request = input.fields;
  if (request["op"] == "batch")
    return Outcome::OfValue(RunBatch(load_requests.at(request["set"].text()), request));
  Value reply = engine.HandleRequest(request);
  if (request["op"] == "load" && reply["error"].is_null()) load_requests[request["set"].text()] = request;
  return Outcome::OfValue(std::move(reply));
}

}  // namespace

lockstep::Library LUA_HOST() {
  return {.engine = "lua",
          .run = RunRequest,
          .version = LUA_VERSION_MAJOR "." LUA_VERSION_MINOR "." LUA_VERSION_RELEASE};
}
