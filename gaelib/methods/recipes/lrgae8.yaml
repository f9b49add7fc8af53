extends: lrgae6
views: AB
