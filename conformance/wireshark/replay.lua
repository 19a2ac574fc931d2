-- Runs a dissector in plain Lua, on a stand-in for Wireshark, and prints all that it adds to the tree.
-- The tshark here has only one version of Lua, and each other must print what that one does.
--
--     lua replay.lua DISSECTOR <DATAGRAMS    where each line is `CLIENT HEX`

local PORT = 7000

local function whole(number)
    return assert(number == math.floor(number), "a number is not whole") and number
end

local function signed(number)
    return math.floor((whole(number) % 2 ^ 32 + 2 ^ 31) % 2 ^ 32 - 2 ^ 31)
end

local bit = {}
for name, operator in pairs({ band = "&", bor = "|", bxor = "~", lshift = "<<", rshift = ">>" }) do
    local native = load("local a, b = ... return (a & 0xffffffff) " .. operator .. " b") or _G.bit32[name]
    bit[name] = function(a, b, c)
        local result = signed(native(signed(a), signed(b)))
        return c and bit[name](result, c) or result
    end
end
function bit.arshift(value, count)
    return math.floor(signed(value) / 2 ^ count)
end

local function written(value)
    if type(value) == "number" then
        return value ~= value and "NaN" or ("%.17g"):format(value)
    end
    return type(value) == "table" and value.written or type(value) == "function" and "function" or tostring(value)
end

local function log(...)
    local words = table.pack(...)
    for index = 1, words.n do
        words[index] = written(words[index])
    end
    print(table.concat(words, " "))
end

local function tvb_of(data)
    local function range(_, from, len)
        from, len = whole(from or 0), whole(len or #data)
        assert(from >= 0 and len >= 0 and from + len <= #data, "a range is out of bounds")
        local bytes = data:sub(from + 1, from + len)
        local function raw()
            return bytes
        end
        local function length()
            return #bytes
        end
        local place = written(from) .. "+" .. written(len)
        return { written = place, raw = raw, string = raw, len = length, reported_len = length }
    end
    return setmetatable(range(), { __call = range })
end

local tree = { visible = true, text = "label: value" }
for method in ([[add add_le add_proto_expert_info append prepend_text referenced set_generated set_hidden
    set_text]]):gmatch("%S+") do
    tree[method] = function(_, ...)
        log(method, ...)
        return tree
    end
end

local function nothing() end

local function argument(position)
    return function(...)
        return (select(position, ...))
    end
end

local function always(value)
    return function()
        return value
    end
end

local names = setmetatable({}, { __index = argument(2) })
local proto = { written = "proto", prefs = {} }
for name, stand_in in pairs({
    Address = { ip = argument(1) },
    ByteArray = {
        new = function(data)
            return { tvb = always(tvb_of(data)) }
        end,
    },
    Dissector = { get = nothing },
    DissectorTable = { get = always({ add = nothing, remove = nothing, add_for_decode_as = nothing }) },
    Field = { new = always(nothing) },
    Int64 = { new = argument(1) },
    Pref = { range = argument(2), uint = argument(2) },
    Proto = always(proto),
    ProtoExpert = { new = argument(1) },
    ProtoField = { new = argument(2), bool = argument(1), bytes = argument(1), string = argument(1) },
    UInt64 = {
        new = function(low, high)
            return written(whole(high)) .. ":" .. written(whole(low))
        end,
    },
    base = names,
    bit = bit,
    expert = { group = names, severity = names },
    ftypes = names,
    get_preference = always(1000000),
    report_failure = error,
}) do
    _G[name] = stand_in
end

dofile(arg[1])
proto.init()
local number = 0
for line in io.lines() do
    local client, hex = line:match("(%S+) (%x*)")
    local data = hex:gsub("..", function(byte)
        return string.char(tonumber(byte, 16))
    end)
    number = number + 1
    local pinfo = { number = number, src = client, src_port = 1, dst = "server", dst_port = PORT, match_uint = PORT }
    pinfo.private, pinfo.cols = {}, setmetatable({}, { __index = { info = tree }, __newindex = tree.set_text })
    proto.dissector(tvb_of(data), pinfo, tree)
end
