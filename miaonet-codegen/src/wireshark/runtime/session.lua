-- The states and contexts of connections. They change on Wireshark's first pass, which leaves a log
-- of how each frame's messages started out for any later one.

local History = require("history")
local Reader = require("reader")
local fields = require("fields")
local numbers = require("numbers")

local PORT_TYPE_TCP = 2

---A message whose length is not known is read anew with each segment. To keep that linear, the readings
---may come to this many bytes, and this many more for each that has arrived.
local FREE_REREADING, REREADING_PER_BYTE = 65536, 32

local tcp_stream, tcp_completeness = Field.new("tcp.stream"), Field.new("tcp.completeness")

---One direction of a connection.
---@class Direction
---@field way "to_server"|"to_client"
---@field state integer
---@field is_settled boolean whether its state is known, and no guess
---@field histories table<string, History> by the constructor of the context
---@field both Direction[]
---@field unfinished { len: integer, read: integer }? a message that waits, and the bytes of all its readings

---How a message starts out. `count` is that of the messages that its context has seen.
---@alias Start { direction: Direction, state: integer, count: integer? }

---@class Session
local Session = {}
Session.__index = Session

function Session.new(protocol, hooks)
    return setmetatable({ protocol = protocol, hooks = hooks, connections = {}, log = {} }, Session)
end

---The innermost so far. There is none in a pass that builds no tree.
local function latest(field)
    local found = { field() }
    return found[1] and found[#found].value
end

function Session.is_tcp(pinfo)
    return pinfo.port_type == PORT_TYPE_TCP
end

function Session:direction(pinfo)
    local is_tcp = Session.is_tcp(pinfo)
    local from = ("%s %d"):format(tostring(pinfo.src), pinfo.src_port)
    local to = ("%s %d"):format(tostring(pinfo.dst), pinfo.dst_port)
    -- The stream tells two connections apart that use the same ports.
    local carrier = is_tcp and ("tcp %d "):format(latest(tcp_stream) or 0) or "udp "
    local key = carrier .. from .. " " .. to
    if not self.connections[key] then
        local has_start = is_tcp and (latest(tcp_completeness) or 0) % 4 > 0
        local both, is_from_server = {}, pinfo.src_port == pinfo.match_uint and pinfo.dst_port ~= pinfo.match_uint
        for index, way in ipairs({ "to_server", "to_client" }) do
            both[index] = { way = way, state = 1, is_settled = has_start, histories = {}, both = both }
        end
        self.connections[carrier .. to .. " " .. from] = both[is_from_server and 1 or 2]
        self.connections[key] = both[is_from_server and 2 or 1]
    end
    return self.connections[key]
end

---The type of the message, if the state has one, and the history of any context.
function Session:root(start)
    local direction = start.direction
    local type = self.protocol.states[start.state][direction.way]
    local constructor = type and type.context
    if constructor and not direction.histories[constructor] then
        direction.histories[constructor] = History.new(self.hooks, constructor, direction.way)
    end
    return type, constructor and direction.histories[constructor]
end

---Gives nil if nothing travels this way in the state. With `is_new`, the context remembers the message.
function Session:decode(start, data, offset, is_stream, is_new)
    local type, history = self:root(start)
    if not type then
        return nil
    end
    start.count = start.count or history and #history.messages
    local context = history and history:take(start.count)
    local may_be_followed = type.is_framed or is_stream and not type.is_open_ended
    local reader = Reader.decode(type, data, offset, not may_be_followed, context, self.hooks)
    if history and not reader.fault then
        local bytes = reader:bytes(0, reader.at)
        if is_new then
            history:add(type, bytes, context)
        end
        if (history.messages[start.count + 1] or {}).bytes == bytes then
            history:put_back(start.count + 1, context)
        end
    elseif history and not reader.has_called_hooks then
        history:put_back(start.count, context)
    end
    return reader
end

local function child(node, is_wanted)
    for _, found in ipairs(node) do
        if is_wanted(found) then
            return found
        end
    end
    return nil
end

---The name of the variant that `reader` read, if its type is an enum.
function Session.variant(reader)
    local tag = child(reader.root, function(found)
        return not found.segment and found.field and found.field.names
    end)
    return tag and fields.variant_name(tag.field, tag.value)
end

local function is_value(node)
    return not node.segment and node.field and (node.field.names or not node.field.role)
end

---The span of the value at the end of `path`, from its segment number `index` on. Hidden bytes may
---split a field or a variant into several parts of one name.
local function value_at(node, path, index)
    if not path[index] then
        return child(node, is_value)
    end
    for _, part in ipairs(node) do
        local span = part.segment == path[index] and value_at(part, path, index + 1)
        if span then
            return span
        end
    end
    return nil
end

local function holds(transition, root)
    local condition, variant = transition.condition, transition.variant
    local span = value_at(root, variant and { variant, table.unpack(condition.path) } or condition.path, 1)
    local value = span and span.value
    if type(value) == "boolean" then
        value = value and 1 or 0
    end
    return value and numbers.decimal(value) == condition.value
end

function Session:follow(direction, reader)
    local variant = Session.variant(reader)
    for _, transition in ipairs(self.protocol.states[direction.state].transitions) do
        if
            transition.sent == direction.way
            and (transition.variant or variant) == variant
            and (not transition.condition or holds(transition, reader.root))
        then
            for _, moved in ipairs(direction.both) do
                if transition.moves == "both" or transition.moves == moved.way then
                    moved.state, moved.is_settled = transition.to, true
                end
            end
            return
        end
    end
end

---Reads a message, and changes nothing.
function Session:peek(pinfo, data, offset, is_stream)
    local direction = self:direction(pinfo)
    local start = { direction = direction, state = direction.state }
    return self:decode(start, data, offset, is_stream), start
end

---Whether the `len` bytes are those of a message that has been read too often to try again yet.
function Session:must_wait(pinfo, len)
    local unfinished = not pinfo.visited and self:direction(pinfo).unfinished
    return unfinished and unfinished.len < len and unfinished.read > FREE_REREADING + REREADING_PER_BYTE * len
end

---Reads message number `index` of the frame. `can_wait(reader)` says whether one that is incomplete
---will be read again with more.
---@return Reader?, Start
function Session:read(pinfo, index, data, offset, is_stream, can_wait)
    local log = self.log[pinfo.number] or {}
    if pinfo.visited and log[index] then
        return self:decode(log[index], data, offset, is_stream), log[index]
    elseif pinfo.visited or pinfo.in_error_pkt then
        return self:peek(pinfo, data, offset, is_stream)
    end
    local direction = self:direction(pinfo)
    local start = { direction = direction, state = direction.state }
    local reader = self:decode(start, data, offset, is_stream, true)
    self.log[pinfo.number], log[index] = log, start
    local unfinished, len = direction.unfinished, #data - offset
    direction.unfinished = nil
    local fault = reader and reader.fault
    local is_refused = not reader or fault and not fault.is_unknown
    local is_waiting = reader and can_wait(reader)
    local is_wrong_guess = is_refused and not direction.is_settled and not (is_waiting and fault.needed)
    if is_wrong_guess and direction.state ~= self.protocol.usual then
        direction.state, direction.is_settled = self.protocol.usual, true
        return self:read(pinfo, index, data, offset, is_stream, can_wait)
    elseif is_waiting then
        local read_before = unfinished and unfinished.len < len and unfinished.read or 0
        direction.unfinished = { len = len, read = read_before + reader.at }
        return reader, start
    end
    direction.is_settled = true
    if not is_refused then
        self:follow(direction, reader)
    end
    return reader, start
end

return Session
