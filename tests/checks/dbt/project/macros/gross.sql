{% macro gross(net) %}round({{ net }} * 1.19, 2){% endmacro %}
