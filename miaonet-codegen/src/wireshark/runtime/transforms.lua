-- The transforms that do not inflate. Each gives the plain bytes, or nil for malformed ones.

local values = require("values")

local transforms = {}

function transforms.cobs(stored)
    if stored == "" or stored:find("\0", 1, true) then
        return nil
    end
    local groups, at = {}, 1
    while at <= #stored do
        local code = stored:byte(at)
        groups[#groups + 1], at = stored:sub(at + 1, at + code - 1), at + code
        if code < 255 and at <= #stored then
            groups[#groups + 1] = "\0"
        end
    end
    return at == #stored + 1 and table.concat(groups) or nil
end

local SLIP_ESCAPES = { ["\219\220"] = "\192", ["\219\221"] = "\219" }

function transforms.slip(stored)
    if stored:gsub("\219[\220\221]", ""):find("[\192\219]") then
        return nil
    end
    return (stored:gsub("\219.", SLIP_ESCAPES))
end

function transforms.xor(stored, key)
    local plain = {}
    for at = 1, #stored do
        plain[at] = bit.bxor(stored:byte(at), key:byte((at - 1) % #key + 1))
    end
    return values.bytes(plain, #stored)
end

function transforms.trim_zeros(stored, zeros)
    return stored ~= "" and stored .. ("\0"):rep(zeros) or nil
end

return transforms
