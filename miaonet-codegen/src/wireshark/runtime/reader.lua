-- The checked cursor that generated code reads with. Positions count bytes from 0.

local Trace = require("trace")
local inflate = require("inflate")
local numbers = require("numbers")
local text = require("text")
local transforms = require("transforms")
local values = require("values")
local wide = require("wide")

local DEFAULT_MAX_DEPTH = 128
local MAX_OPEN_CONTAINERS = 1024
local MEMORY_PER_BYTE = 64

---Why a message was not read.
---@class Fault
---@field cause string
---@field path string
---@field offset integer
---@field needed integer? how many more bytes it takes at least, if more could help
---@field variant string? the one to name, if it lies in the frame around that
---@field is_checksum boolean?
---@field is_unknown boolean? whether a hook is missing, so that the message may well be sound
local Fault = {}

---@class Reader
---@field at integer the position
---@field bits_done integer of the byte there
---@field stop integer the end of the innermost region
---@field is_bounded boolean whether more input could not move that
---@field origin integer? where the bytes at hand start in the message, if a transform made them
---@field frame_len integer? the length of the message, once its header has told that
---@field fault Fault? the first
local Reader = setmetatable({}, { __index = Trace })
Reader.__index = Reader

local function source_of(data, base)
    return { data = data, base = base, shown = 0, sums = {}, searches = {}, state = {} }
end

---Reads the message of `type` that starts `base` bytes into `data`. The reader holds the outcome.
function Reader.decode(type, data, base, is_whole, context, hooks)
    local source = source_of(data, base)
    local root = { source = source, from = 0 }
    local self = setmetatable({
        type = type,
        hooks = hooks,
        missing_hooks = {},
        root = root,
        node = root,
        node_count = 0,
        source = source,
        at = 0,
        bits_done = 0,
        stop = #data - base,
        frame_len = type.fixed_len,
        depth_left = DEFAULT_MAX_DEPTH,
        open_containers = 0,
        memory = MEMORY_PER_BYTE * (#data - base),
    }, Reader)
    local is_read, raised = pcall(function()
        type.read(self, context)
        if is_whole then
            self:expect_end()
        end
    end)
    if not is_read and getmetatable(raised) ~= Fault then
        error(raised, 0)
    elseif not is_read then
        self:blame(raised)
    end
    self.is_read = is_read
    while self.node do
        self:close()
    end
    return self
end

---Throws a fault, for code that has no reader at hand.
function Reader.raise(fault)
    error(setmetatable(fault, Fault))
end

function Reader:blame(fault)
    if not self.fault then
        fault.path, fault.offset = self:path(fault.variant), self.origin or fault.offset or self.at
        self.fault = fault
    end
end

---Any `{}` in `cause` stands for `number`.
function Reader:fail(at, cause, number)
    cause = number and cause:gsub("{}", numbers.decimal(number)) or cause
    self.raise({ offset = at, cause = cause })
end

---A wrong sum refuses the message, but its fields are still worth seeing.
function Reader:verify(at, width, stored, computed)
    if self.lacks_sum then
        self.lacks_sum = false
        return
    end
    self.source.sums[at] = { stored = stored, computed = computed }
    if computed ~= stored then
        local cause = ("the checksum is %s, but the bytes give %s")
            :format(numbers.hex(stored, width), numbers.hex(computed, width))
        self:blame({ offset = at, cause = cause, is_checksum = true })
    end
end

-- Bytes and regions.

function Reader:frame_ends(at)
    if self.type.is_framed and not (self.frame_len or self.is_bounded) then
        self.frame_len = math.max(wide.plain(at), self.at)
    end
end

function Reader:left()
    return self.stop - self.at
end

function Reader:need(len, variant)
    local needed = self.at + len - self.stop
    if needed > 0 and self.is_bounded then
        self.raise({ cause = "the value runs past the length declared for it", variant = variant })
    elseif needed > 0 then
        local cause = "the input ends at least %.0f byte" .. (needed == 1 and " early" or "s early")
        self.raise({ cause = cause:format(needed), needed = needed, variant = variant })
    end
end

function Reader:take(len)
    self:need(len)
    self.at = self.at + len
    return self.at - len
end

function Reader:seek(at, bits_done)
    self.at, self.bits_done = at, bits_done
end

function Reader:bytes(at, len)
    local source = self.source
    return source.data:sub(source.base + at + 1, source.base + at + len)
end

function Reader:confine(len, bounds)
    self:need(len)
    local outside = { stop = self.stop, is_bounded = self.is_bounded }
    self.stop, self.is_bounded = self.at + len, self.is_bounded or bounds
    return outside
end

function Reader:expect_end(variant)
    local left = self:left()
    if left > 0 then
        local cause = left == 1 and "1 byte is left over" or ("%.0f bytes are left over"):format(left)
        self.raise({ cause = cause, variant = variant })
    end
end

function Reader:release(outside, variant)
    self:expect_end(variant)
    self.stop, self.is_bounded = outside.stop, outside.is_bounded
end

function Reader:find(bytes, unit, from)
    local source, at = self.source, from
    while at + #bytes <= self.stop do
        -- A search cannot stop at the region's end, so the last one is kept for the next region.
        local search = source.searches[bytes]
        if not (search and search.from <= at and at <= search.found) then
            local index = source.data:find(bytes, source.base + at + 1, true) or math.huge
            search = { from = at, found = index - source.base - 1 }
            source.searches[bytes] = search
        end
        if search.found + #bytes <= self.stop and (search.found - from) % unit == 0 then
            return search.found - from
        end
        at = search.found + 1
    end
    return -1
end

function Reader:matching(bytes, at)
    local count = 0
    while count < #bytes and at + count < self.stop and self:u8(at + count) == bytes:byte(count + 1) do
        count = count + 1
    end
    return count
end

function Reader:trim(unit, from, to)
    while to - #unit >= from and self:bytes(to - #unit, #unit) == unit do
        to = to - #unit
    end
    return to
end

function Reader:covered(from, to, hole, hole_len)
    if hole_len == 0 then
        return self:bytes(from, to - from)
    end
    local after = hole + hole_len
    return self:bytes(from, hole - from) .. ("\0"):rep(hole_len) .. self:bytes(after, to - after)
end

-- Numbers.

function Reader:u8(at)
    return self.source.data:byte(self.source.base + at + 1)
end

function Reader:i8(at)
    return (self:u8(at) + 0x80) % 0x100 - 0x80
end

function Reader:i8_list(at, count)
    local list = { n = count }
    for index = 1, count do
        list[index] = self:i8(at + index - 1)
    end
    return list
end

for order, is_big in pairs({ le = false, be = true }) do
    local function u16(self, at)
        local index = self.source.base + at + 1
        local first, second = self.source.data:byte(index, index + 1)
        return is_big and first * 0x100 + second or second * 0x100 + first
    end
    local function u32(self, at)
        local first, second = u16(self, at), u16(self, at + 2)
        return is_big and first * 0x10000 + second or second * 0x10000 + first
    end
    local function u64_halves(self, at)
        return u32(self, is_big and at + 4 or at), u32(self, is_big and at or at + 4)
    end
    Reader["u16" .. order], Reader["u32" .. order] = u16, u32
    Reader["i16" .. order] = function(self, at)
        return (u16(self, at) + 0x8000) % 0x10000 - 0x8000
    end
    Reader["i32" .. order] = function(self, at)
        return numbers.wrap32(u32(self, at))
    end
    Reader["u64" .. order] = function(self, at)
        return wide.of_halves(u64_halves(self, at))
    end
    Reader["i64" .. order] = function(self, at)
        local low, high = u64_halves(self, at)
        return wide.of(numbers.wrap32(high) * 2 ^ 32) + low
    end
    Reader["f32" .. order] = function(self, at)
        return numbers.f32_of(u32(self, at))
    end
    Reader["f64" .. order] = function(self, at)
        return numbers.f64_of(u64_halves(self, at))
    end
end

function Reader:bits(width, is_big)
    local last = self.bits_done + width
    local len, word = math.ceil(last / 8), 0
    self:need(len)
    for index = 0, len - 1 do
        word = word * 256 + self:u8(self.at + (is_big and index or len - 1 - index))
    end
    local below = is_big and 8 * len - last or self.bits_done
    self.at, self.bits_done, self.is_big = self.at + math.floor(last / 8), last % 8, is_big
    return math.floor(word / 2 ^ below % 2 ^ width)
end

function Reader:unaligned(len, is_big)
    self:need(len + math.min(self.bits_done, 1))
    local bytes = {}
    for index = 1, len do
        bytes[index] = self:bits(8, is_big)
    end
    return values.bytes(bytes, len)
end

local function varint(self, value, width, is_big)
    local start = self.at
    for shift = 0, width - 1, 7 do
        local byte = self:bits(8, is_big)
        if width - shift <= 7 and byte >= 2 ^ (width - shift) then
            break
        end
        value = value + byte % 0x80 * 2 ^ shift
        if byte < 0x80 then
            return value
        end
    end
    self:fail(start, "the varint overflows its type")
end

function Reader:varint32(width, is_big)
    return numbers.wrap32(varint(self, 0, width, is_big))
end

function Reader:varint64(width, is_big)
    return self:varint_big(width, is_big):wrap(64, true)
end

function Reader:varint_big(width, is_big)
    return varint(self, wide.of(0), width, is_big)
end

-- Text and transforms.

for method, name in pairs({
    utf8 = "UTF-8",
    utf16le = "UTF-16LE",
    utf16be = "UTF-16BE",
    ascii = "ASCII",
    latin1 = "Latin-1",
    mutf8 = "modified UTF-8",
}) do
    Reader[method] = function(self, at, len)
        return text[method](self:bytes(at, len)) or self:fail(at, "invalid " .. name)
    end
end

for method, name in pairs({
    cobs = "COBS",
    slip = "SLIP",
    xor = "XOR",
    trim_zeros = "trimmed data, which keeps a byte",
}) do
    Reader[method] = function(self, ...)
        return transforms[method](...) or self:fail(self.at, "invalid " .. name)
    end
end

for format, name in pairs({ deflate = "DEFLATE", zlib = "zlib", gzip = "gzip" }) do
    Reader[format] = function(self, stored, limit)
        local plain, is_too_long = inflate(format, stored, limit)
        local cause = is_too_long and "it inflates to more than the max_memory allows" or "invalid " .. name
        return plain or self:fail(self.at, cause)
    end
end

local OF_THE_BYTES = { "source", "node", "at", "bits_done", "stop", "is_bounded", "inflated", "origin" }

---Goes on in other bytes. What is read there hangs on `holder`, or else on the last span of the node at hand.
function Reader:enter(bytes, is_inflated, at, holder)
    local outer = {}
    for _, key in ipairs(OF_THE_BYTES) do
        outer[key] = self[key]
    end
    local span = self.last_span
    self.source = source_of(bytes, 0)
    self.node = holder or span and span.parent == self.node and span or self.node
    self.at, self.bits_done, self.stop, self.is_bounded = 0, 0, #bytes, true
    self.inflated, self.origin = self.inflated or is_inflated, self.origin or at
    return outer
end

function Reader:leave(outer)
    for _, key in ipairs(OF_THE_BYTES) do
        self[key] = outer[key]
    end
end

function Reader:is_inflated()
    return self.inflated == true
end

-- Limits.

function Reader:descend()
    if self.depth_left == 0 then
        self:fail(self.at, "nested deeper than the max_depth of {}", self.max_depth or DEFAULT_MAX_DEPTH)
    elseif self.open_containers == MAX_OPEN_CONTAINERS then
        self:fail(self.at, "nested too deep for the stack")
    end
    self.depth_left, self.open_containers = self.depth_left - 1, self.open_containers + 1
end

function Reader:ascend()
    self.depth_left, self.open_containers = self.depth_left + 1, self.open_containers - 1
end

function Reader:limit_depth(max)
    local outer = { left = self.depth_left, max = self.max_depth }
    if not self.max_depth or max < self.depth_left then
        self.depth_left, self.max_depth = max, max
    end
    return outer
end

function Reader:restore_depth(outer)
    self.depth_left, self.max_depth = outer.left, outer.max
end

function Reader:allowance(max)
    return math.max(0, math.min(max + self.memory, 0x7fffffff))
end

function Reader:spend(size, max)
    self.memory = self.memory - size
    if max + self.memory < 0 then
        self:fail(self.at, "small items take more memory than the max_memory of {} allows", max)
    end
end

return Reader
