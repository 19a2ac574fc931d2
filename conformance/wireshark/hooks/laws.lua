local helpers = ...
if type(helpers) ~= "table" then
    return
end

local hooks = {}

function hooks.new_session()
    return { last = 0 }
end

function hooks.decode_escaped(input)
    local first = input:number("u8")
    return first < 255 and first or input:number("u16be")
end

function hooks.validate_validated(value)
    if value.item1 > value.item2 then
        return nil, "out of order"
    end
end

function hooks.decode_reversed(input)
    local text = helpers.utf8(input:bytes(input:varint())) or input:fail("invalid UTF-8")
    return (text:gsub("[\192-\255][\128-\191]*", string.reverse):reverse())
end

function hooks.sum(bytes)
    local sum = 0
    for at = 1, #bytes do
        sum = bit.bxor(2 * sum % 0x10000 + bit.rshift(sum, 15), bytes:byte(at))
    end
    return sum
end

function hooks.decode_delta(input, session)
    session.last = bit.bxor(session.last, input:number("u8"))
    return session.last
end

return hooks
