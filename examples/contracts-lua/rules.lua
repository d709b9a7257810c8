-- A rule engine in which a condition is a Lua expression and an action a block. lua_host.cpp runs it.
local engine = {}
local sets = {}
local reserved = {"output", "_ENV"}

local function reject_write(_, name) error(("%s cannot be set here"):format(name), 2) end

local function make_read_only(value)
  if type(value) ~= "table" then return value end
  return setmetatable({}, {__index = function(_, key) return make_read_only(value[key]) end, __newindex = reject_write})
end

-- The globals that a rule can access besides its facts. Without pcall, it cannot catch its own timeout.
local library = make_read_only {error = error, math = {abs = math.abs, max = math.max, min = math.min}}

local function to_integer(value, max_value)
  if math.type(value) == "float" and math.abs(value) > 2 ^ 53 then return nil end
  local integer = math.type(value) and math.tointeger(value)
  return integer and integer >= -max_value - 1 and integer <= max_value and integer or nil
end

-- Each converter returns nil for a value that is invalid for its type.
local converters = {
  string = function(value) return type(value) == "string" and value or nil end,
  int32 = function(value) return to_integer(value, 0x7fffffff) end,
  int64 = function(value) return to_integer(value, math.maxinteger) end,
}

local function make_typed_output(output, fields)
  return setmetatable({}, {__index = output, __newindex = function(_, key, value)
    local kind = fields[key]
    if kind then value = converters[kind](value) or error(key .. " takes only " .. kind, 2) end
    if type(key) ~= "string" or type(value) == "table" then error("the output takes scalars by name", 2) end
    output[key] = value
  end})
end

local function make_scope(variables, facts, declare, reads)
  return setmetatable({}, {__newindex = declare, __index = function(_, name)
    if variables[name] ~= nil then return variables[name] end
    if facts[name] == nil then return library[name] end
    if reads then reads[#reads + 1] = name end
    return make_read_only(facts[name])
  end})
end

local function validate_fact_name(name)
  for _, reserved_name in ipairs(reserved) do
    if name == reserved_name then return {kind = "reserved-name", message = name .. " is reserved"} end
  end
  if name:find("^[%a_][%w_]*$") and load("local " .. name) then return nil end
  return {kind = "fact-name", message = name .. " is not a Lua identifier"}
end

local function fire_rules(set, facts, result, location)
  local matched = {}
  for _, rule in ipairs(set.rules) do
    location.rule, location.part = rule.name, "condition"
    local is_match = rule.condition(make_scope({}, facts, reject_write, result.explanation))
    if type(is_match) ~= "boolean" then error("the condition is not a boolean", 0) end
    if is_match then matched[#matched + 1] = rule end
  end
  for _, rule in ipairs(matched) do
    location.rule, location.part = rule.name, "action"
    result.output = result.output or {}
    local variables = {output = make_typed_output(result.output, set.fields)}
    rule.action(make_scope(variables, facts, function(_, name, value)
      if name == "output" then reject_write(nil, name) end
      variables[name] = value
    end))
  end
end

function engine.describe() return {reserved = reserved} end

function engine.load(request)
  for _, rule in ipairs(request.rules) do
    for _, part in ipairs {"condition", "action"} do
      local start = part == "condition" and "local _ENV = ...; return " or "local _ENV = ...; "
      local chunk, message = load(start .. rule[part], "=" .. rule.name, "t", {})
      if not chunk then
        return {error = {kind = "syntax", rule = rule.name, part = part, message = message}}
      end
      rule[part] = chunk
    end
  end
  table.sort(request.rules, function(a, b) return a.priority > b.priority end)
  sets[request.set] = {rules = request.rules, fields = request.fields or {}}
  return {}
end

function engine.unload(request)
  sets[request.set] = nil
  return {}
end

function engine.run(request)
  local set = assert(sets[request.set], "no such rule set")
  local result = {facts = request.echo and request.facts, explanation = request.explain and {}}
  for name in pairs(request.facts) do result.error = result.error or validate_fact_name(name) end
  if result.error then return result end
  local location = {kind = "evaluation"}
  local ok, message = pcall(fire_rules, set, request.facts, result, location)
  if not ok then result.error, location.message = location, tostring(message) end
  return result
end

return engine
