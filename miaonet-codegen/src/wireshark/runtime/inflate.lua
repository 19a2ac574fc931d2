-- DEFLATE (RFC 1951), bare and in its two envelopes. Wireshark's own is lenient, and has no limit.

local sums = require("sums")
local values = require("values")

local WINDOW = 32768
local END_OF_BLOCK = 256
local CODE_LENGTH_ORDER = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 }
local MAX_GZIP_TEXT = 65535

local INVALID, TOO_LONG = {}, {}

local function expect(condition)
    return condition or error(INVALID)
end

---@class Stream
---@field stored string
---@field at integer the index of the next byte of `stored`
---@field held integer the bits that are left of the bytes before it
---@field held_count integer
---@field room integer how many more bytes may be made
local Stream = {}
Stream.__index = Stream

function Stream:bits(count)
    local held, held_count = self.held, self.held_count
    while held_count < count do
        held = held + expect(self.stored:byte(self.at)) * 2 ^ held_count
        held_count, self.at = held_count + 8, self.at + 1
    end
    local bits = held % 2 ^ count
    self.held, self.held_count = (held - bits) / 2 ^ count, held_count - count
    return math.floor(bits)
end

function Stream:align()
    self.held, self.held_count = 0, 0
end

---The code in which the symbols from 0 up have the lengths from `first` to `last`.
local function huffman(lengths, first, last, may_be_sparse)
    local by_length, unused, longest = {}, 2 ^ 15, 0
    for length = 1, 15 do
        by_length[length] = {}
    end
    for index = first, last do
        local length = lengths[index]
        if length > 0 then
            table.insert(by_length[length], index - first)
            unused, longest = unused - 2 ^ (15 - length), math.max(longest, length)
        end
    end
    expect(unused == 0 or unused > 0 and may_be_sparse and longest <= 1)
    return by_length
end

function Stream:symbol(code)
    local rank = 0
    for _, symbols in ipairs(code) do
        rank = 2 * rank + self:bits(1)
        if rank < #symbols then
            return symbols[rank + 1]
        end
        rank = rank - #symbols
    end
    error(INVALID)
end

local FIXED_LITERALS, FIXED_DISTANCES
do
    local lengths = {}
    for at = 0, 319 do
        lengths[at] = at < 144 and 8 or at < 256 and 9 or at < 280 and 7 or at < 288 and 8 or 5
    end
    FIXED_LITERALS, FIXED_DISTANCES = huffman(lengths, 0, 287), huffman(lengths, 288, 319)
end

function Stream:dynamic_codes()
    local literals, distances, listed = self:bits(5) + 257, self:bits(5) + 1, self:bits(4) + 4
    expect(literals <= 286 and distances <= 30)
    local code_lengths, lengths = {}, {}
    for index, symbol in ipairs(CODE_LENGTH_ORDER) do
        code_lengths[symbol] = index <= listed and self:bits(3) or 0
    end
    local code = huffman(code_lengths, 0, 18)
    while #lengths < literals + distances do
        local length, times = self:symbol(code), 1
        if length == 16 then
            length, times = expect(lengths[#lengths]), 3 + self:bits(2)
        elseif length > 16 then
            length, times = 0, length == 17 and 3 + self:bits(3) or 11 + self:bits(7)
        end
        for _ = 1, times do
            lengths[#lengths + 1] = length
        end
    end
    expect(#lengths == literals + distances)
    return huffman(lengths, 1, literals, true), huffman(lengths, literals + 1, #lengths, true)
end

---What a symbol and its extra bits count to, where each `group` of symbols takes one bit more.
function Stream:extended(symbol, group)
    local extra = math.floor(symbol / group) - 1
    return extra < 1 and symbol or (group + symbol % group) * 2 ^ extra + self:bits(extra)
end

function Stream:deflate()
    -- A byte in a table takes 16, so all but the window goes into strings.
    local chunks, window, count = {}, {}, 0
    local function make_room(length)
        self.room = self.room - length
        if self.room < 0 then
            error(TOO_LONG)
        elseif count > 4 * WINDOW then
            chunks[#chunks + 1] = values.bytes(window, count - WINDOW)
            window, count = { table.unpack(window, count - WINDOW + 1, count) }, WINDOW
        end
    end
    local function literal(byte)
        make_room(1)
        window[count + 1], count = byte, count + 1
    end
    local function compressed(literals, distances)
        local symbol = self:symbol(literals)
        while symbol ~= END_OF_BLOCK do
            if symbol < END_OF_BLOCK then
                literal(symbol)
            else
                expect(symbol <= 285)
                local length = symbol == 285 and 258 or 3 + self:extended(symbol - 257, 4)
                local distance = 1 + self:extended(self:symbol(distances), 2)
                expect(distance <= math.min(count, WINDOW))
                make_room(length)
                for at = count + 1, count + length do
                    window[at] = window[at - distance]
                end
                count = count + length
            end
            symbol = self:symbol(literals)
        end
    end
    repeat
        local is_last, kind = self:bits(1) == 1, self:bits(2)
        if kind == 0 then
            self:align()
            local length = self:bits(16)
            expect(length + self:bits(16) == 0xffff)
            for _ = 1, length do
                literal(self:bits(8))
            end
        elseif kind == 1 then
            compressed(FIXED_LITERALS, FIXED_DISTANCES)
        else
            expect(kind == 2)
            compressed(self:dynamic_codes())
        end
    until is_last
    self:align()
    return table.concat(chunks) .. values.bytes(window, count)
end

function Stream:big_endian(length)
    return length == 0 and 0 or self:big_endian(length - 1) * 256 + self:bits(8)
end

function Stream:zlib()
    local header = self:big_endian(2)
    -- The method is 8, the window is at most 32 KiB, and there is no dictionary.
    expect(header % 31 == 0 and bit.band(header, 0x8f20) == 0x0800)
    local plain = self:deflate()
    expect(self:big_endian(4) == sums.adler32(plain))
    return plain
end

local crc32 = sums.crc({
    width = 32,
    poly = 0x04c11db7,
    init = 0xffffffff,
    reflect_in = true,
    reflect_out = true,
    xor_out = 0xffffffff,
})

function Stream:gzip_header()
    local start = self.at
    expect(self:big_endian(3) == 0x1f8b08)
    self:bits(1)
    local has_crc, has_extra, texts = self:bits(1), self:bits(1), self:bits(1) + self:bits(1)
    expect(self:bits(3) == 0)
    self.at = self.at + 6
    local extra = self:bits(16 * has_extra)
    self.at = self.at + extra
    for _ = 1, texts do
        local zero = expect(self.stored:find("\0", self.at, true))
        expect(zero - self.at <= MAX_GZIP_TEXT)
        self.at = zero + 1
    end
    if has_crc == 1 then
        local crc = crc32(self.stored:sub(start, self.at - 1)):tonumber()
        expect(self:bits(16) == crc % 65536)
    end
end

function Stream:gzip()
    local members = {}
    repeat
        self:gzip_header()
        local plain = self:deflate()
        expect(self:bits(32) == crc32(plain):tonumber() and self:bits(32) == #plain)
        members[#members + 1] = plain
    until self.at > #self.stored
    return table.concat(members)
end

---Gives the bytes; or nil, and whether that is only because there would be more than `limit`.
---@param format "deflate"|"zlib"|"gzip"
return function(format, stored, limit)
    local stream = setmetatable({ stored = stored, at = 1, room = limit }, Stream)
    stream:align()
    local is_done, outcome = pcall(stream[format], stream)
    if is_done then
        return stream.at > #stored and outcome or nil
    elseif outcome ~= INVALID and outcome ~= TOO_LONG then
        error(outcome, 0)
    end
    return nil, outcome == TOO_LONG
end
