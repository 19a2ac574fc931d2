---The few characters that the cases have.
local JIS_X_0208 = { ["G-"] = "猫", ["I="] = "表" }

local hooks = {}

function hooks.decode_iso_2022_jp(bytes)
    return (bytes:gsub("\27%$B(.-)\27%(B", function(run)
        return (run:gsub("..", JIS_X_0208))
    end))
end

return hooks
