<?xml version="1.0" encoding="UTF-8"?>
<!-- For the other nodes, so that one that was killed rejoins soon. Its peers write to its old shared-memory port until
     a health check fails, and it may learn of them only from their next announcement, by default in 3 s. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>nodes_shm</transport_id>
        <type>SHM</type>
        <healthy_check_timeout_ms>500</healthy_check_timeout_ms>
      </transport_descriptor>
      <transport_descriptor>
        <transport_id>nodes_udp</transport_id>
        <type>UDPv4</type>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="nodes" is_default_profile="true">
      <rtps>
        <builtin>
          <discovery_config>
            <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
          </discovery_config>
        </builtin>
        <userTransports>
          <transport_id>nodes_shm</transport_id>
          <transport_id>nodes_udp</transport_id>
        </userTransports>
        <useBuiltinTransports>false</useBuiltinTransports>
      </rtps>
    </participant>
  </profiles>
</dds>
