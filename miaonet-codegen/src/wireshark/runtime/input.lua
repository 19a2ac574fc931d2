-- What the hook of a codec reads with. It ends where the enclosing region does.

local wide = require("wide")

local DEFAULT_MAX_MEMORY = 16 * 2 ^ 20
local COST_OF_A_LOOK = 16

---@class Input
---@field package reader Reader
---@field package types table<string, table>
local Input = {}
Input.__index = Input

---How many bytes of the message have been read.
---@return integer
function Input:position()
    return self.reader.at
end

---The bytes not read yet, or at most `len` of them.
---@param len integer?
---@return string
function Input:peek(len)
    local reader = self.reader
    return reader:bytes(reader.at, math.min(len or math.huge, reader:left()))
end

---@param len integer|Wide
---@return string
function Input:bytes(len)
    len = wide.plain(len)
    if len < 0 then
        self:fail("a length is negative")
    end
    return self.reader:bytes(self.reader:take(len), len)
end

---@param format string `u8`, `i8`, or one such as `u16le`, `i64be` or `f32le`
---@return number|Wide
function Input:number(format)
    local reader = self.reader
    return reader[format](reader, reader:take(tonumber(format:match("%d+")) / 8))
end

---A LEB128 number of up to 64 bits.
---@return Wide
function Input:varint()
    return self.reader:varint_big(64, false)
end

---Bytes that have been read already. Each look counts towards a limit, so a loop of pointers ends.
---@param from integer|Wide
---@param to integer|Wide the position after the last
---@return string
function Input:earlier(from, to)
    from, to = wide.plain(from), wide.plain(to)
    if not (0 <= from and from <= to and to <= self:position()) then
        self:fail("a pointer does not lead backwards")
    end
    self.reader:spend(to - from + COST_OF_A_LOOK, DEFAULT_MAX_MEMORY)
    return self.reader:bytes(from, to - from)
end

---A table that all codecs share for the length of this message.
---@return table
function Input:state()
    return self.reader.source.state
end

---@param name string that of a generated type
---@param context table?
function Input:read(name, context)
    local reader = self.reader
    local type = self.types[name] or error(("there is no type `%s` to read"):format(name), 2)
    reader.source.shown = 8 * reader.at
    reader:descend()
    local value = type.read(reader, context)
    reader:ascend()
    return value
end

---Reads a type that fills other bytes, such as decrypted ones. They get a tab of their own.
---@param name string
---@param bytes string
---@param context table?
function Input:read_from(name, bytes, context)
    local reader = self.reader
    local outer = reader:enter(bytes, false, math.floor(reader.node.from / 8), reader.node)
    local value = self:read(name, context)
    reader:expect_end()
    reader:leave(outer)
    return value
end

---Refuses the message, and does not return.
---@param cause string
function Input:fail(cause)
    self.reader:fail(math.floor(self.reader.node.from / 8), cause)
end

return Input
