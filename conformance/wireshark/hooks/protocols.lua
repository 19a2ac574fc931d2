local helpers = ...
if type(helpers) ~= "table" then
    return
end

local hooks = {}

local CRC_EXTRA = { [0] = 50, [30] = 39, [76] = 152, [253] = 83 }
local mcrf4xx =
    helpers.crc({ width = 16, poly = 0x1021, init = 0xffff, reflect_in = true, reflect_out = true, xor_out = 0 })

---MAVLink's.
function hooks.crc(bytes)
    local low, middle, high = bytes:byte(7, 9)
    return mcrf4xx(bytes .. string.char(CRC_EXTRA[low + 0x100 * middle + 0x10000 * high] or 0))
end

function hooks.websocket_frame_payload_number(header)
    return header.len64 or header.len16 or header.len7
end

function hooks.validate_frame_header(header)
    local length = hooks.websocket_frame_payload_number(header)
    if length < (header.len64 and 0x10000 or header.len16 and 126 or 0) then
        return nil, "the length has a shorter form"
    end
end

---A name of DNS.
function hooks.decode_compressed(input)
    local labels, size, at, has_jumped = {}, 1, input:position(), false
    local function read(from, len)
        return has_jumped and input:earlier(from, from + len) or input:bytes(len)
    end
    while true do
        local first = read(at, 1):byte()
        if first == 0 then
            return labels
        elseif first < 0x40 then
            local label = read(at + 1, first)
            labels[#labels + 1], size, at = label, size + 1 + first, at + 1 + first
            if size > 255 or label:find("[\128-\255]") then
                return nil, "a name is too long, or has a bad label"
            end
        elseif first >= 0xc0 then
            local target = first % 0x40 * 0x100 + read(at + 1, 1):byte()
            if target >= at then
                return nil, "a pointer does not lead backwards"
            end
            at, has_jumped = target, true
        else
            return nil, "a label has a reserved type"
        end
    end
end

local function segment_sum(protocol)
    return function(bytes, src, dst)
        local rest_of_header = string.char(0, protocol, math.floor(#bytes / 256) % 256, #bytes % 256)
        return helpers.internet_sum(src .. dst .. rest_of_header .. bytes)
    end
end

hooks.tcp_urgent_checksum, hooks.udp_data_checksum = segment_sum(6), segment_sum(17)

return hooks
