-- Checksums of a string of bytes.

local wide = require("wide")

local band, bor, bxor, lshift, rshift = bit.band, bit.bor, bit.bxor, bit.lshift, bit.rshift

local sums = {}

function sums.internet(bytes)
    local sum = 0
    for at = 1, #bytes, 2 do
        sum = sum + 256 * bytes:byte(at) + (bytes:byte(at + 1) or 0)
    end
    return 0xffff - (sum == 0 and 0 or (sum - 1) % 0xffff + 1)
end

function sums.add(bytes)
    local sum = 0
    for at = 1, #bytes do
        sum = sum + bytes:byte(at)
    end
    return sum
end

function sums.xor(bytes)
    local sum = 0
    for at = 1, #bytes do
        sum = bxor(sum, bytes:byte(at))
    end
    return sum
end

function sums.adler32(bytes)
    local low, high = 1, 0
    for at = 1, #bytes do
        low = (low + bytes:byte(at)) % 65521
        high = (high + low) % 65521
    end
    return high * 65536 + low
end

local function shifted_right(count, low, high)
    return bor(rshift(low, count), lshift(high, 32 - count)), rshift(high, count)
end

---The lowest `width` bits of two 32-bit halves, backwards.
local function reflected(width, low, high)
    local new_low, new_high = 0, 0
    for _ = 1, width do
        new_high = bor(lshift(new_high, 1), rshift(new_low, 31))
        new_low = bor(lshift(new_low, 1), band(low, 1))
        low, high = shifted_right(1, low, high)
    end
    return new_low, new_high
end

---The function for a CRC of up to 64 bits, which gives a wide integer.
---
---The register is always held backwards, so it is the bytes of an unreflected CRC that get reflected.
function sums.crc(model)
    local function reflected_parameter(value)
        return reflected(model.width, wide.of(value):halves())
    end
    local poly_low, poly_high = reflected_parameter(model.poly)
    local init_low, init_high = reflected_parameter(model.init)
    local lows, highs, inputs = {}, {}, {}
    for byte = 0, 255 do
        local low, high = byte, 0
        for _ = 1, 8 do
            local is_odd = band(low, 1) == 1
            low, high = shifted_right(1, low, high)
            if is_odd then
                low, high = bxor(low, poly_low), bxor(high, poly_high)
            end
        end
        lows[byte], highs[byte] = low, high
        inputs[byte] = model.reflect_in and byte or reflected(8, byte, 0)
    end
    return function(bytes)
        local low, high = init_low, init_high
        for at = 1, #bytes do
            local index = band(bxor(low, inputs[bytes:byte(at)]), 255)
            low = bxor(rshift(low, 8), lshift(high, 24), lows[index])
            high = bxor(rshift(high, 8), highs[index])
        end
        if not model.reflect_out then
            low, high = reflected(model.width, low, high)
        end
        return wide.of_halves(low, high):bxor(model.xor_out)
    end
end

return sums
