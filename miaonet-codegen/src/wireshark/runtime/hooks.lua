-- The user's functions, for what only Rust code says, and what happens without them.

local Input = require("input")
local Reader = require("reader")
local sums = require("sums")
local text = require("text")
local wide = require("wide")

---What the hooks file is handed, as `...`.
local HELPERS = { crc = sums.crc, internet_sum = sums.internet, utf8 = text.utf8, wide = wide.of }

---@class Hooks
---@field file string the name of their file
---@field functions table<string, function>
---@field types table<string, table>
local Hooks = {}
Hooks.__index = Hooks

---Runs `file`, if there is one beside this script.
function Hooks.load(file, types)
    local path = debug.getinfo(1, "S").source:match("^@?(.-)[^/\\]*$") .. file
    local handle, functions = io.open(path, "rb"), {}
    if handle then
        handle:close()
        local chunk, outcome = loadfile(path)
        if chunk then
            outcome = select(2, pcall(chunk, HELPERS))
        end
        if type(outcome) == "table" then
            functions = outcome
        else
            report_failure(("%s gives no table of hooks: %s"):format(path, tostring(outcome)))
        end
    end
    return setmetatable({ file = file, functions = functions, types = types }, Hooks)
end

function Hooks:lack(...)
    return ("%s has no function `%s`"):format(self.file, table.concat({ ... }, "` or `"))
end

function Hooks:give_up(name)
    Reader.raise({ cause = self:lack(name), is_unknown = true })
end

---Without the function that makes it, a context stops only the messages that look into it.
function Hooks:new_context(name, way)
    if self.functions[name] then
        return self.functions[name](way)
    end
    return setmetatable({}, {
        __index = function()
            self:give_up(name)
        end,
    })
end

local function call(reader, at, name, ...)
    local hook = reader.hooks.functions[name] or reader.hooks:give_up(name)
    reader.has_called_hooks = true
    local value, refusal = hook(...)
    if value == nil and refusal ~= nil then
        reader:fail(at, tostring(refusal))
    end
    return value
end

function Reader:hook(name, ...)
    return call(self, self.at, name, ...)
end

---For a hook that reads. What it reads goes under a node, which the next span takes over.
function Reader:codec(name, ...)
    self:open()
    local node = self.node
    local input = setmetatable({ reader = self, types = self.hooks.types }, Input)
    local value = call(self, self.at, name, input, ...)
    self:close(true)
    self.hook_node = node
    return value
end

---For a hook that only checks, so that reading can go on without it.
function Reader:optional_hook(name, ...)
    local missing = self.missing_hooks
    if self.hooks.functions[name] then
        return self:hook(name, ...)
    elseif not missing[name] then
        missing[name], missing[#missing + 1] = true, name
    end
    return nil
end

---For a hook that gives a checksum, which `verify` is about to take.
function Reader:sum_hook(name, ...)
    local sum = self:optional_hook(name, ...)
    self.lacks_sum = self.missing_hooks[name]
    return sum or 0
end

---For a hook that decodes text. Without it, the text is shown as if it were UTF-8.
function Reader:text_hook(name, bytes)
    local decoded = self:optional_hook(name, bytes)
    return self.missing_hooks[name] and text.lossy(bytes) or decoded
end

return Hooks
