-- The context of one direction of a connection, as it was before any of its messages.
--
-- Wireshark revisits frames in any order, and a copy for each message would be far too much. So it
-- keeps the messages, and a copy now and then, and reads its way forward from the nearest.

local Reader = require("reader")

---A copy is kept once the messages since the last have this many bytes for each entry of it.
local BYTES_PER_ENTRY = 8

---@class History
---@field messages { type: table, bytes: string }[] those that decoded
---@field copies Moment[] in order
---@field recent Moment? the last that was made anew. A run of bad frames comes back to it
---@field live Moment? the context that the last message left
local History = {}
History.__index = History

---@alias Moment { count: integer, context: table, size: integer? } the context after `count` messages

local function moment(count, context)
    local copies, size = {}, 0
    local function copy(value)
        if type(value) ~= "table" then
            return value
        elseif not copies[value] then
            copies[value] = {}
            for key, member in next, value do
                copies[value][copy(key)], size = copy(member), size + 1
            end
            setmetatable(copies[value], getmetatable(value))
        end
        return copies[value]
    end
    return { count = count, context = copy(context), size = size }
end

function History.new(hooks, constructor, way)
    local first = moment(0, hooks:new_context(constructor, way))
    return setmetatable({ hooks = hooks, messages = {}, copies = { first }, bytes = 0 }, History)
end

function History:nearest(count)
    local low, high = 1, #self.copies
    while low < high do
        local middle = math.ceil((low + high) / 2)
        if self.copies[middle].count <= count then
            low = middle
        else
            high = middle - 1
        end
    end
    local kept, recent = self.copies[low], self.recent
    return recent and kept.count < recent.count and recent.count <= count and recent or kept
end

---The context after `count` messages, for the caller to change.
function History:take(count)
    local start, live = self:nearest(count), self.live
    if live and start.count <= live.count and live.count <= count then
        start = live
    else
        start = moment(start.count, start.context)
    end
    self.live = nil
    for index = start.count + 1, count do
        local message = self.messages[index]
        Reader.decode(message.type, message.bytes, 0, false, start.context, self.hooks)
    end
    if start.count < count then
        self.recent = moment(count, start.context)
    end
    return start.context
end

---Hands back a context that is as it should be after `count` messages.
function History:put_back(count, context)
    self.live = { count = count, context = context }
end

---Adds a message, which left the context so.
function History:add(type, bytes, context)
    self.messages[#self.messages + 1], self.bytes = { type = type, bytes = bytes }, self.bytes + #bytes
    if self.bytes > BYTES_PER_ENTRY * self.copies[#self.copies].size + 1024 then
        self.copies[#self.copies + 1], self.bytes = moment(#self.messages, context), 0
    end
end

return History
