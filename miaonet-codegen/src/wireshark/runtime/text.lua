-- Text encodings. Each decoder gives UTF-8, or nil for bytes that it does not allow.

local text = {}

local NOT_ASCII = "[\128-\255]"
local REPLACEMENT = "\239\191\189"
local FOUR_BYTE_FORMS_OF_THE_BMP, INDEX_OF_U_10000 = 39420, 189000

---A code point in UTF-8.
function text.char(point)
    if point < 0x80 then
        return string.char(point)
    end
    local tail, room = "", 0x40
    repeat
        tail = string.char(0x80 + point % 0x40) .. tail
        point, room = math.floor(point / 0x40), room / 2
    until point < room
    return string.char(0x100 - 2 * room + point) .. tail
end

local LEAST_BY_LENGTH = { 0, 0x80, 0x800, 0x10000 }

---The number whose shortest form starts at `at`, and the index after it. It may be a surrogate.
local function sequence(bytes, at)
    local point = bytes:byte(at)
    if point < 0x80 then
        return point, at + 1
    elseif point < 0xc0 or point > 0xf4 then
        return nil
    end
    local length = point < 0xe0 and 2 or point < 0xf0 and 3 or 4
    point = point % 2 ^ (7 - length)
    for index = at + 1, at + length - 1 do
        local byte = bytes:byte(index) or 0
        if byte < 0x80 or byte > 0xbf then
            return nil
        end
        point = point * 0x40 + byte - 0x80
    end
    return point >= LEAST_BY_LENGTH[length] and point or nil, at + length
end

local function is_surrogate(point)
    return 0xd800 <= point and point <= 0xdfff
end

local function of_utf16_units(units)
    local chars, at = {}, 1
    while at <= #units do
        local point, low = units[at], units[at + 1] or 0
        if is_surrogate(point) then
            if point >= 0xdc00 or low < 0xdc00 or low > 0xdfff then
                return nil
            end
            point, at = 0x10000 + (point - 0xd800) * 0x400 + low - 0xdc00, at + 1
        end
        chars[#chars + 1], at = text.char(point), at + 1
    end
    return table.concat(chars)
end

function text.utf8(bytes)
    local at = bytes:find(NOT_ASCII)
    while at do
        local point, after = sequence(bytes, at)
        if not point or point > 0x10ffff or is_surrogate(point) then
            return nil
        end
        at = bytes:find(NOT_ASCII, after)
    end
    return bytes
end

function text.mutf8(bytes)
    local units, at = {}, 1
    while at <= #bytes do
        local unit, after = sequence(bytes, at)
        if bytes:sub(at, at + 1) == "\192\128" then
            unit, after = 0, at + 2
        elseif not unit or unit == 0 or unit > 0xffff then
            return nil
        end
        units[#units + 1], at = unit, after
    end
    return of_utf16_units(units)
end

local function utf16(first_weight, second_weight)
    return function(bytes)
        local units = {}
        for at = 2, #bytes, 2 do
            units[#units + 1] = bytes:byte(at - 1) * first_weight + bytes:byte(at) * second_weight
        end
        return #bytes % 2 == 0 and of_utf16_units(units) or nil
    end
end

text.utf16le, text.utf16be = utf16(1, 256), utf16(256, 1)

function text.ascii(bytes)
    return not bytes:find(NOT_ASCII) and bytes or nil
end

function text.latin1(bytes)
    return (bytes:gsub(NOT_ASCII, function(byte)
        return text.char(byte:byte())
    end))
end

---The character of GB18030's four `bytes`. Those below U+10000 lie in `runs`, each a first index and its point.
local function of_four_bytes(runs, bytes)
    local a, b, c, d = bytes:byte(1, 4)
    local index = (((a - 0x81) * 10 + b - 0x30) * 126 + c - 0x81) * 10 + d - 0x30
    if index >= FOUR_BYTE_FORMS_OF_THE_BMP then
        local point = 0x10000 + index - INDEX_OF_U_10000
        return 0x10000 <= point and point <= 0x10ffff and text.char(point) or nil
    end
    local run = #runs
    while runs[run][1] > index do
        run = run - 1
    end
    return text.char(runs[run][2] + index - runs[run][1])
end

---The decoder for a table. Under the start of each sequence, `rows` has the lowest byte that can end it,
---and what that byte and each one above it gives, between spaces.
function text.legacy(rows, four_byte_runs)
    local chars = {}
    for start, row in pairs(rows) do
        local last = row[1]
        for char in (row[2] .. " "):gmatch("([^ ]*) ") do
            chars[start .. string.char(last)], last = char ~= "" and char or nil, last + 1
        end
    end
    return function(bytes)
        local pieces, at = {}, 1
        while at <= #bytes do
            local piece, len = bytes:match("^[\0-\127]+", at), 0
            while not piece and len < 3 do
                len = len + 1
                piece = chars[bytes:sub(at, at + len - 1)]
            end
            if not piece and four_byte_runs and bytes:find("^[\129-\254]%d[\129-\254]%d", at) then
                piece, len = of_four_bytes(four_byte_runs, bytes:sub(at, at + 3)), 4
            end
            if not piece then
                return nil
            end
            pieces[#pieces + 1], at = piece, at + (len > 0 and len or #piece)
        end
        return table.concat(pieces)
    end
end

---The bytes if they are UTF-8, and otherwise with U+FFFD for each that is not ASCII.
function text.lossy(bytes)
    return text.utf8(bytes) or bytes:gsub(NOT_ASCII, REPLACEMENT)
end

function text.utf16_len(utf8)
    local _, points = utf8:gsub("[^\128-\191]", "")
    local _, surrogate_pairs = utf8:gsub("[\240-\247]", "")
    return points + surrogate_pairs
end

---A message may quote a peer's text, which must not drive a terminal or forge a line.
function text.printable(message)
    local function escape(char)
        return ("\\u{%x}"):format(math.floor((sequence(char, 1))))
    end
    local escaped = text.lossy(message):gsub("[\0-\31\127]", escape)
    -- The C1 controls, the line separators, and the marks that change the direction of writing.
    return (escaped:gsub("\194[\128-\159]", escape)
        :gsub("\226\128[\168-\174]", escape)
        :gsub("\226\129[\166-\169]", escape))
end

return text
