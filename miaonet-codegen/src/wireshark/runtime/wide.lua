-- Exact integers of any size, since Lua 5.2 has only doubles.

local BASE = 65536
local ONES = BASE - 1

---Limbs of 16 bits in two's complement, lowest first. All those beyond are `fill`.
---@class Wide
---@field fill integer 0, or all ones if it is negative
local Wide = {}
Wide.__index = Wide

local function trimmed(limbs, fill)
    while #limbs > 0 and limbs[#limbs] == fill do
        limbs[#limbs] = nil
    end
    limbs.fill = fill
    return setmetatable(limbs, Wide)
end

---Takes the top bit of the last limb for the sign.
local function signed(limbs)
    return trimmed(limbs, limbs[#limbs] >= BASE / 2 and ONES or 0)
end

local function of_number(number)
    local limbs = {}
    while number ~= 0 and number ~= -1 do
        limbs[#limbs + 1] = math.floor(number % BASE)
        number = math.floor(number / BASE)
    end
    return trimmed(limbs, number == 0 and 0 or ONES)
end

---@param value Wide|number|string|userdata a whole number, or whatever prints as one in decimal
---@return Wide
local function of(value)
    if getmetatable(value) == Wide then
        return value
    elseif type(value) == "number" then
        return of_number(value)
    end
    local sign, digits = assert(tostring(value):match("^(-?)(%d+)$"))
    local result = of_number(0)
    for group in digits:gmatch("%d%d?%d?%d?%d?%d?%d?%d?%d?") do
        result = result * 10 ^ #group + tonumber(group)
    end
    return sign == "-" and -result or result
end

local function limbwise(operator)
    return function(a, b)
        a, b = of(a), of(b)
        local limbs = {}
        for i = 1, math.max(#a, #b) do
            limbs[i] = operator(a[i] or a.fill, b[i] or b.fill)
        end
        return trimmed(limbs, operator(a.fill, b.fill))
    end
end

Wide.band, Wide.bor, Wide.bxor = limbwise(bit.band), limbwise(bit.bor), limbwise(bit.bxor)

local function adding(sign)
    return function(a, b)
        a, b = of(a), of(b)
        local limbs, carry = {}, 0
        for i = 1, math.max(#a, #b) + 1 do
            carry = carry + (a[i] or a.fill) + sign * (b[i] or b.fill)
            limbs[i], carry = carry % BASE, math.floor(carry / BASE)
        end
        return signed(limbs)
    end
end

Wide.__add, Wide.__sub = adding(1), adding(-1)

function Wide:__unm()
    return 0 - self
end

function Wide.__mul(a, b)
    a, b = of(a), of(b)
    local limbs, carry = {}, 0
    for i = 1, #a + #b + 1 do
        for j = 1, i do
            carry = carry + (a[j] or a.fill) * (b[i + 1 - j] or b.fill)
        end
        limbs[i], carry = carry % BASE, math.floor(carry / BASE)
    end
    return signed(limbs)
end

---Below 0, 0 or above 0, as `a` is to `b`.
local function compare(a, b)
    a, b = of(a), of(b)
    if a.fill ~= b.fill then
        return b.fill - a.fill
    end
    for i = math.max(#a, #b), 1, -1 do
        local difference = (a[i] or a.fill) - (b[i] or b.fill)
        if difference ~= 0 then
            return difference
        end
    end
    return 0
end

function Wide.__eq(a, b)
    return compare(a, b) == 0
end

function Wide.__lt(a, b)
    return compare(a, b) < 0
end

function Wide.__le(a, b)
    return compare(a, b) <= 0
end

function Wide:abs()
    return self.fill == 0 and self or -self
end

function Wide:lshift(count)
    return self * 2 ^ count
end

function Wide:arshift(count)
    local limbs, skipped, unit = {}, math.floor(count / 16), 2 ^ (count % 16)
    for i = skipped + 1, #self do
        limbs[i - skipped] = math.floor((self[i] + BASE * (self[i + 1] or self.fill)) / unit) % BASE
    end
    return trimmed(limbs, self.fill)
end

---The number that its lowest `width` bits make.
function Wide:wrap(width, is_signed)
    local half = is_signed and 2 ^ (width - 1) or 0
    return (self + half):band(of(2 ^ width) - 1) - half
end

---Its lowest 32 bits and the next 32, both unsigned.
function Wide:halves()
    local fill = self.fill
    return (self[1] or fill) + BASE * (self[2] or fill), (self[3] or fill) + BASE * (self[4] or fill)
end

---It is exact up to 2^53.
function Wide:tonumber()
    local number = self.fill == 0 and 0 or -1
    for i = #self, 1, -1 do
        number = number * (BASE + 0.0) + self[i]
    end
    return number
end

---A float from its top `limbs`, whose lowest bit also stands for the rest. So the float of four is the
---nearest double, and that of three rounds to the nearest `f32`.
function Wide:tofloat(limbs)
    local size = self:abs()
    local dropped = 0
    while #size:arshift(dropped) > limbs do
        dropped = dropped + 1
    end
    local top = size:arshift(dropped)
    local low, high = top:bor(top:lshift(dropped) == size and 0 or 1):halves()
    return (high * 2 ^ 32 + low) * 2 ^ dropped * (self.fill == 0 and 1 or -1)
end

---Rounds towards zero.
function Wide:div(divisor)
    local left, size, quotient = self:abs(), of(divisor):abs(), of(0)
    -- Each guess is a little too low, and is right in its top 30 bits.
    while left >= size do
        local guess = math.max(1, math.floor(left:tonumber() / size:tonumber() * (1 - 2 ^ -30)))
        left, quotient = left - size * guess, quotient + guess
    end
    return self.fill == of(divisor).fill and quotient or -quotient
end

function Wide:rem(divisor)
    return self - self:div(divisor) * divisor
end

function Wide:__tostring()
    local size = self:abs()
    local text = #size <= 3 and ("%.0f"):format(size:tonumber())
        or ("%s%09.0f"):format(tostring(size:div(1e9)), size:rem(1e9):tonumber())
    return self.fill == 0 and text or "-" .. text
end

local wide = { of = of }

function wide.is(value)
    return getmetatable(value) == Wide
end

---A Lua number for an integer of either kind.
function wide.plain(integer)
    return wide.is(integer) and integer:tonumber() or integer
end

---The unsigned number with these 32-bit halves.
function wide.of_halves(low, high)
    return of(high % 2 ^ 32 * 2 ^ 32) + low % 2 ^ 32
end

---Constants by their decimal digits, each parsed once.
wide.constants = setmetatable({}, {
    __index = function(constants, digits)
        constants[digits] = of(digits)
        return constants[digits]
    end,
})

return wide
