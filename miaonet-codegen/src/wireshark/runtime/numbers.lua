-- Rust's arithmetic on Lua's numbers.

local wide = require("wide")

local numbers = {}

---Adding 0 turns the -0 of Lua 5.2, which no integer is, into 0.
function numbers.rem(a, b)
    return math.fmod(a, b) + 0
end

function numbers.div(a, b)
    return (a - math.fmod(a, b)) / b + 0
end

function numbers.truncate(float)
    return (float < 0 and math.ceil(float) or math.floor(float)) + 0
end

---The `i32` with the same low bits.
function numbers.wrap32(integer)
    local low = wide.is(integer) and integer:halves() or integer % 2 ^ 32
    return low < 2 ^ 31 and low or low - 2 ^ 32
end

---The nearest whole float, with ties to even.
function numbers.round(float)
    local size = math.abs(float)
    if not (0 < size and size < 2 ^ 52) then
        return float
    end
    return (size + 2 ^ 52 - 2 ^ 52) * (float / size)
end

---The nearest `f32`.
function numbers.f32(float)
    local size = math.abs(float)
    if not (0 < size and size < math.huge) then
        return float
    end
    local exponent = math.floor(math.log(size, 2)) + 1
    while 2 ^ exponent > size do
        exponent = exponent - 1
    end
    local step = 2 ^ (math.max(exponent, -126) - 23)
    local nearest = numbers.round(float / step) * step
    return math.abs(nearest) < 2 ^ 128 and nearest or nearest * math.huge
end

local function float_of(is_negative, exponent, fraction, bias, fraction_bits)
    local size
    if exponent > 2 * bias then
        size = fraction == 0 and math.huge or 0 / 0
    elseif exponent == 0 then
        size = fraction * 2 ^ (1 - bias - fraction_bits)
    else
        size = (fraction + 2 ^ fraction_bits) * 2 ^ (exponent - bias - fraction_bits)
    end
    return is_negative and -size or size
end

function numbers.f32_of(bits)
    bits = bits % 2 ^ 32
    return float_of(bits >= 2 ^ 31, math.floor(bits / 2 ^ 23) % 256, bits % 2 ^ 23, 127, 23)
end

function numbers.f64_of(low, high)
    local fraction = high % 2 ^ 20 * 2 ^ 32 + low
    return float_of(high >= 2 ^ 31, math.floor(high / 2 ^ 20) % 2048, fraction, 1023, 52)
end

---An integer of either kind, in decimal.
function numbers.decimal(integer)
    return wide.is(integer) and tostring(integer) or ("%.0f"):format(integer)
end

---The lowest `width` bits of an integer of either kind, in hex.
function numbers.hex(integer, width)
    local limbs, digits = wide.of(integer):wrap(width), ""
    for i = 1, math.ceil(width / 16) do
        digits = ("%04x"):format(limbs[i] or 0) .. digits
    end
    return "0x" .. digits:sub(-math.ceil(width / 4))
end

---The fewest digits that read back as this float of `width` bits.
function numbers.shortest(float, width)
    if float ~= float then
        return "NaN"
    elseif math.abs(float) == math.huge then
        return float > 0 and "inf" or "-inf"
    end
    for digits = width == 32 and 6 or 15, 16 do
        local text = ("%." .. digits .. "g"):format(float)
        if (width == 32 and numbers.f32(tonumber(text)) or tonumber(text)) == float then
            return text
        end
    end
    return ("%.17g"):format(float)
end

return numbers
