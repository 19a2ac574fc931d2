local helpers = ...
if type(helpers) ~= "table" then
    return
end

local POINTER = 0xff

local function each_byte(bytes, change)
    return (bytes:gsub(".", function(byte)
        return string.char(change(byte:byte()) % 256)
    end))
end

local function inverted(name)
    return function(input)
        return input:read_from(name, each_byte(input:bytes(input:number("u16be")), function(byte)
            return 255 - byte
        end))
    end
end

local hooks = { decode_inverted_distances = inverted("Distances"), decode_inverted_words = inverted("Words") }

function hooks.salted_1_checksum(bytes, salt)
    for at = 1, #bytes do
        salt = bit.bxor(salt, bytes:byte(at))
    end
    return salt
end

function hooks.pseudo_1_checksum(bytes, before)
    return helpers.internet_sum(before .. bytes)
end

function hooks.decode_above(input, base)
    local number = input:varint() + base
    return number <= 0xffff and number or input:fail("it is out of range")
end

function hooks.decode_shared(input)
    local first = input:number("u8")
    local bytes
    if first == POINTER then
        local at = input:number("u16be")
        while input:earlier(at, at + 1):byte() == POINTER do
            local high, low = input:earlier(at + 1, at + 3):byte(1, 2)
            at = 256 * high + low
        end
        bytes = input:earlier(at + 1, at + 1 + input:earlier(at, at + 1):byte())
    else
        bytes = input:bytes(first)
    end
    return helpers.utf8(bytes) or input:fail("invalid UTF-8")
end

function hooks.decode_shifted(stored, _, by)
    return each_byte(stored, function(byte)
        return byte - by
    end)
end

function hooks.decode_seconds(input)
    return { seconds = input:number("u8") }
end

return hooks
